#include "study/report/ticks.h"

#include "study/order.h"

#include <math.h>

enum {
    ROOM = 7 /* for so many labels along an axis */
};

static const double MARGIN = 0.05;

static int compare_doubles(const void *a, const void *b)
{
    return order_of(*(const double *)a, *(const double *)b);
}

static void mark(struct ticks *ticks, double value)
{
    if (value >= ticks->least && value <= ticks->most && ticks->count < MOST_TICKS)
        ticks->values[ticks->count++] = value;
}

static void mark_evenly(struct ticks *ticks, enum dimension dimension)
{
    const double rough = (ticks->most - ticks->least) / (ROOM - 1);
    const double decade = pow(10, floor(log10(rough)));
    const double leading = rough / decade;
    const double step = dimension == BYTES ? exp2(ceil(log2(rough)))
                                           : decade * (leading > 5   ? 10
                                                       : leading > 2 ? 5
                                                                     : 2);

    for (int i = 0; i < MOST_TICKS; i++)
        mark(ticks, (ceil(ticks->least / step) + i) * step);
}

static void mark_powers(struct ticks *ticks, double base)
{
    const int first = (int)floor(log(ticks->least) / log(base));
    const int last = (int)floor(log(ticks->most) / log(base));
    const int stride = (last - first - 1) / ROOM + 1;
    const bool between = base == 10 && ticks->most / ticks->least < 200;

    for (int power = first; power <= last; power++) {
        if (power % stride == 0)
            mark(ticks, pow(base, power));
        if (between) {
            mark(ticks, 2 * pow(base, power));
            mark(ticks, 5 * pow(base, power));
        }
    }
}

/* Fails if two labels would touch. */
static bool mark_values(struct ticks *ticks, const GArray *values, bool logarithmic)
{
    const double span = logarithmic ? log(ticks->most / ticks->least) : ticks->most - ticks->least;

    for (guint i = 0; i < values->len; i++) {
        const double value = g_array_index(values, double, i);
        const double before = ticks->count > 0 ? ticks->values[ticks->count - 1] : (double)NAN;

        if (value == before)
            continue;
        if ((logarithmic ? log(value / before) : value - before) < span / (ROOM + 1))
            return false;
        mark(ticks, value);
    }
    return ticks->count > 0;
}

struct ticks ticks_choose(struct axis axis, GArray *values, bool at_values)
{
    struct ticks ticks = {0};

    g_array_sort(values, compare_doubles);

    const double least = values->len > 0 ? g_array_index(values, double, 0) : 1;
    const double most = values->len > 0 ? g_array_index(values, double, values->len - 1) : 1;
    if (axis.logarithmic) {
        const double margin = fmax(pow(most / least, MARGIN), 1.03);

        ticks.least = least / margin;
        ticks.most = most * margin;
    } else {
        ticks.least = fmin(0, least) * (1 + 2 * MARGIN);
        ticks.most = most > 0 ? most * (1 + 2 * MARGIN) : fmax(-least * MARGIN, least == 0);
    }
    if (at_values && mark_values(&ticks, values, axis.logarithmic))
        return ticks;
    ticks.count = 0;
    if (!axis.logarithmic || ticks.most / ticks.least < 6)
        mark_evenly(&ticks, axis.dimension);
    else
        mark_powers(&ticks, axis.dimension == BYTES ? 2 : 10);
    return ticks;
}
