#include "platform/link_names.h"

#include "platform/bridge.hpp"

#include <algorithm>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Link.hpp>

const char **bridge_link_names(const struct bridge *bridge)
{
    const char **names = g_new(const char *, bridge->links.size());

    /* SimGrid lists all links but the loopback that it supplies itself. */
    std::fill_n(names, bridge->links.size(), "loopback");
    for (const simgrid::s4u::Link *link : simgrid::s4u::Engine::get_instance()->get_all_links())
        names[bridge->link_numbers.at(link->get_impl())] = link->get_cname();
    return names;
}
