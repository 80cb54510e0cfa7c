/* The inside of the bridge, for the C++ files that talk to SimGrid. */
#ifndef COLLSIM_PLATFORM_SIMGRID_BRIDGE_HPP
#define COLLSIM_PLATFORM_SIMGRID_BRIDGE_HPP

#include "platform/simgrid/bridge.h"

#include <simgrid/forward.h>
#include <unordered_map>
#include <vector>

struct bridge {
    using LinkHandle = simgrid::kernel::resource::StandardLinkImpl *;

    std::vector<simgrid::s4u::Host *> hosts;
    std::vector<struct link> links;
    std::vector<double> latencies;
    std::unordered_map<LinkHandle, int> link_numbers;
    std::vector<LinkHandle> route_handles;
    std::vector<int> route_links;
};

/* While one exists, an abort is SimGrid refusing the platform, and not a crash of ours. */
class InsideSimGrid
{
  public:
    explicit InsideSimGrid(bool inside = true);
    ~InsideSimGrid();
    InsideSimGrid(const InsideSimGrid &) = delete;
    InsideSimGrid &operator=(const InsideSimGrid &) = delete;

  private:
    const char *outer_problem;
};

#endif
