#include "study/explain.h"

#include "study/findings.h"
#include "study/json_fields.h"
#include "study/report/readable.h"

static const struct {
    const char *name;
    const char *phrase;
} USES[TIME_USES] = {
    [TIME_LATENCY] = {"latency", "latency"},
    [TIME_BANDWIDTH] = {"bandwidth", "moving bytes"},
    [TIME_CONTENTION] = {"contention", "waiting for shared links"},
    [TIME_REDUCTION] = {"reduction", "reductions"},
    [TIME_OVERHEAD] = {"overhead", "software overheads"},
    [TIME_COMPUTATION] = {"computation", "computation and late starts"},
};

/* Of equally busy links the first stays ahead. */
static void rank_link(struct findings *findings, int link)
{
    const struct link_record *records = findings->sim->ledger->links;
    int place = findings->busiest_count;

    for (; place > 0 && records[findings->busiest[place - 1]].busy * (1 + 1e-9) < records[link].busy; place--)
        if (place < BUSIEST_LINKS)
            findings->busiest[place] = findings->busiest[place - 1];
    if (place < BUSIEST_LINKS)
        findings->busiest[place] = link;
    findings->busiest_count = MIN(findings->busiest_count + 1, BUSIEST_LINKS);
}

static struct findings find(const struct sim *sim, double time)
{
    struct findings findings = {sim, sim->setup.platform, .time = time};
    const struct link_traits *traits = platform_link_traits(findings.platform);
    const struct account path = ledger_path(sim->ledger, time);
    const double total = account_total(&path);

    for (enum time_use use = 0; use < TIME_USES && total > 0; use++)
        findings.shares[use] = path.seconds[use] / total;
    for (int link = 0; link < platform_link_count(findings.platform); link++) {
        const struct link_record *record = &sim->ledger->links[link];
        struct class_findings *alike = &findings.classes[traits[link].link_class];

        alike->links += record->bytes > 0;
        alike->bytes += record->bytes;
        alike->busy = MAX(alike->busy, findings_busy(&findings, link));
        if (record->busy > 0)
            rank_link(&findings, link);
    }
    return findings;
}

static json_t *shares_json(const struct findings *findings)
{
    json_t *shares = json_object();

    for (enum time_use use = 0; use < TIME_USES; use++)
        json_object_set_new(shares, USES[use].name, json_real(findings->shares[use]));
    return shares;
}

static json_t *links_json(const struct findings *findings)
{
    json_t *links = json_array();

    for (int i = 0; i < findings->busiest_count; i++) {
        const int link = findings->busiest[i];
        g_autofree char *name = platform_link_name(findings->platform, link);

        json_array_append_new(
            links, json_pack("{ss ss sf sf}", "name", name, "class", platform_link_class(findings->platform, link),
                             "bytes", findings->sim->ledger->links[link].bytes, "busy", findings_busy(findings, link)));
    }
    return links;
}

static json_t *classes_json(const struct findings *findings)
{
    json_t *classes = json_array();

    for (enum link_class link_class = 0; link_class < LINK_CLASSES; link_class++) {
        const struct class_findings *alike = &findings->classes[link_class];

        if (alike->links > 0)
            json_array_append_new(classes, json_pack("{ss si sf sf}", "class", LINK_CLASS_NAMES[link_class], "links",
                                                     alike->links, "bytes", alike->bytes, "busy", alike->busy));
    }
    return classes;
}

static json_t *verdict(const struct findings *findings)
{
    enum time_use most = 0;

    for (enum time_use use = 0; use < TIME_USES; use++)
        most = findings->shares[use] > findings->shares[most] ? use : most;
    if (findings->shares[most] <= 0)
        return json_string("Nothing takes any time.");
    if (findings->busiest_count == 0)
        return json_sprintf("%.0f%% of the time goes on %s.", 100 * findings->shares[most], USES[most].phrase);
    return json_sprintf("%.0f%% of the time goes on %s; the busiest link is of class %s, and busy %.0f%% of the time.",
                        100 * findings->shares[most], USES[most].phrase,
                        platform_link_class(findings->platform, findings->busiest[0]),
                        100 * findings_busy(findings, findings->busiest[0]));
}

/* A message that nobody waits for may still be under way at the end, hence the cap that findings_busy has. */
static struct bound bound_of_traffic(const struct findings *findings)
{
    if (findings->busiest_count == 0)
        return (struct bound){0, "no message uses a link that can be full"};
    return (struct bound){findings_busy(findings, findings->busiest[0]) * findings->time,
                          "these messages keep the busiest link full for that long"};
}

json_t *explain_against(const struct sim *sim, double simulated_time, const struct bound *bound)
{
    const struct findings findings = find(sim, simulated_time);
    const struct bound least = bound->time > 0 ? *bound : bound_of_traffic(&findings);

    return json_pack("{sf so so sf ss so? so so so}", "time_s", simulated_time, "verdict", verdict(&findings), "shares",
                     shares_json(&findings), "lower_bound_s", least.time, "lower_bound_reason", least.reason,
                     "over_lower_bound", least.time > 0 ? json_real(simulated_time / least.time) : NULL,
                     "busiest_links", links_json(&findings), "classes", classes_json(&findings), "if_unchanged",
                     findings_if_unchanged(&findings));
}

json_t *explain_sim(const struct sim *sim, double simulated_time)
{
    return explain_against(sim, simulated_time, &(struct bound){0});
}

char *explain_text(const json_t *explanation)
{
    const json_t *shares = json_object_get(explanation, "shares");
    const json_t *links = json_object_get(explanation, "busiest_links");
    const json_t *classes = json_object_get(explanation, "classes");
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "  %s\n  critical path ", text_of(explanation, "verdict"));
    for (enum time_use use = 0; use < TIME_USES; use++)
        if (use <= TIME_REDUCTION || number_of(shares, USES[use].name) > 0)
            g_string_append_printf(text, "%s %s %.1f%%", use ? "," : "", USES[use].name,
                                   100 * number_of(shares, USES[use].name));
    if (number_of(explanation, "lower_bound_s") > 0)
        g_string_append_printf(text, "\n  lower bound    %.2f times the bound of %s: %s",
                               number_of(explanation, "over_lower_bound"),
                               readable(number_of(explanation, "lower_bound_s"), SECONDS).text,
                               text_of(explanation, "lower_bound_reason"));
    for (size_t i = 0; i < json_array_size(links); i++) {
        const json_t *link = json_array_get(links, i);

        g_string_append_printf(text, "\n  %-14s %5.1f%% busy  %s (%s), %s", i ? "" : "busiest links",
                               100 * number_of(link, "busy"), text_of(link, "name"), text_of(link, "class"),
                               readable(number_of(link, "bytes"), BYTES).text);
    }
    for (size_t i = 0; i < json_array_size(classes); i++) {
        const json_t *alike = json_array_get(classes, i);

        g_string_append_printf(text, "%s %s %.1f%%", i ? "," : "\n  most by class ", text_of(alike, "class"),
                               100 * number_of(alike, "busy"));
    }
    return g_string_free(text, FALSE);
}
