#include "base/progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 20,
    USUAL_COLUMNS = 80,
    DRAWS_PER_SECOND = 5,
};

struct progress {
    const char *unit;
    uint64_t total;
    uint64_t done;
    double simulated_time;
    gint64 started;
    gint64 next_draw;
    pid_t owner; /* forked workers inherit the progress, and must not draw it */
    int column;  /* where the text on the terminal starts; 0 while there is none */
};

static struct progress *shown;

struct progress *progress_new(const char *unit, uint64_t total)
{
    struct progress *progress = g_new(struct progress, 1);
    const gint64 now = g_get_monotonic_time();

    *progress = (struct progress){unit, total, .started = now, .next_draw = now + G_USEC_PER_SEC, .owner = getpid()};
    if (!shown && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        shown = progress;
    return progress;
}

void progress_free(struct progress *progress)
{
    if (progress == shown) {
        progress_wipe();
        shown = NULL;
    }
    g_free(progress);
}

/* Replaces the line from the column on, and leaves the cursor where it was. */
static void put(int column, const char *text)
{
    fprintf(stderr, "\0337\033[%dG\033[K%s\0338", column, text);
}

void progress_wipe(void)
{
    if (shown && shown->column && shown->owner == getpid()) {
        put(shown->column, "");
        shown->column = 0;
    }
}

static GString *describe(const struct progress *progress, gint64 now)
{
    GString *text = g_string_new(NULL);
    const int seconds = (int)((now - progress->started) / G_USEC_PER_SEC);

    if (progress->total) {
        g_string_append_c(text, '[');
        for (uint64_t i = 0; i < BAR_WIDTH; i++)
            g_string_append_c(text, (i + 1) * progress->total <= progress->done * BAR_WIDTH ? '#' : '.');
        g_string_append_printf(text, "] %" PRIu64 " of %" PRIu64 " %s, ", progress->done, progress->total,
                               progress->unit);
    } else if (progress->unit) {
        g_string_append_printf(text, "%" PRIu64 " %s, ", progress->done, progress->unit);
    }
    if (progress->simulated_time > 0)
        g_string_append_printf(text, "simulated %.3e s, ", progress->simulated_time);
    g_string_append_printf(text, "%d:%02d elapsed", seconds / 60, seconds % 60);
    return text;
}

static void draw(struct progress *progress)
{
    const gint64 now = g_get_monotonic_time();
    struct winsize size = {0};

    if (now < progress->next_draw)
        return;
    progress->next_draw = now + G_USEC_PER_SEC / DRAWS_PER_SECOND;
    /* A job in the background leaves the terminal alone. */
    if (progress->owner != getpid() || tcgetpgrp(STDERR_FILENO) != getpgrp())
        return;

    g_autoptr(GString) text = describe(progress, now);
    const int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
    g_string_truncate(text, (gsize)columns - 1);
    progress->column = progress->unit ? 1 : columns - (int)text->len;
    put(progress->column, text->str);
}

void progress_set(struct progress *progress, uint64_t done)
{
    progress->done = done;
    progress->simulated_time = 0;
    if (progress == shown)
        draw(progress);
}

void progress_pulse(double simulated_time)
{
    if (shown) {
        shown->simulated_time = simulated_time;
        draw(shown);
    }
}
