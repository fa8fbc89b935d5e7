/* A new kind of rule links with an empty wording, so this holds it to the parts that views call. */
#include "report/wording/wording.h"
#include "support.h"

static void every_kind_is_worded(void **state) {
    (void)state;
    for (size_t kind = 0; kind < rule_types.count; kind++) {
        const Wording *wording = wording_of(&(Rule){.kind = kind});
        assert_true(wording->heading && wording->figures && wording->account);
        assert_true(wording->point && wording->demand);
        assert_non_null(rule_types.items[kind]->subject);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kind_is_worded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
