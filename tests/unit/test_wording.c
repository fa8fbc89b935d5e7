/* A new kind of rule links with an empty wording, so this holds it to the parts that views call. */
#include "report/wording/wording.h"

static void test_every_kind_is_worded(void) {
    for (size_t kind = 0; kind < rule_types.count; kind++) {
        const Wording *wording = wording_of(&(Rule){.kind = kind});
        g_assert_true(wording->clause && wording->title && wording->required && wording->lack);
        g_assert_true(wording->demand && wording->heading && wording->figures);
        g_assert_true(wording->requirement && wording->reason && wording->remedy);
        g_assert_nonnull(wording->suffix);
        g_assert_nonnull(rule_types.items[kind]->subject);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wording/every-kind", test_every_kind_is_worded);
    return g_test_run();
}
