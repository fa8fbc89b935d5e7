/* Whether the clock may have stopped before the device had finished. */
#include "study/load/loader.h"

static bool is_cpu(const Hardware *hardware) {
    static const char *const names[] = {"cpu",          "xeon",   "epyc",     "ryzen",
                                        "threadripper", "core i", "core(tm)", "graviton",
                                        "neoverse",     "cortex"};
    /* "GH200 (Grace CPU + H100)" is a GPU. */
    if (strchr(hardware->device, '+') || strcasestr(hardware->device, "gpu"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcasestr(hardware->device, names[i]))
            return true;
    return false;
}

/* "CUDA events" and "cudaEventRecord" do. "prevents" and "no events" do not. */
static bool names_events(const char *timer) {
    return timer && g_regex_match_simple("(?<!pr)event(?!ual)", timer, G_REGEX_CASELESS, 0) &&
           !g_regex_match_simple("\\b(no|not|without) (\\S+ )?events?", timer, G_REGEX_CASELESS, 0);
}

/* A GPU runs on after its call has returned. Its own events know when it is done. */
void load_timing(Loader *loader) {
    Study *study = loader->study;
    const Node *answer = node_get(study->speed.method, "synchronized");
    if (!word_is_false(answer) || names_events(node_get_text(study->speed.method, "timer")))
        return;
    EACH (hardware, study->hardware)
        if (!is_cpu(hardware))
            hardware->unsynchronized = &answer->span;
}
