/* Process safety on the back end that BLASMUX_BACKEND names. */
#include "any_device.h"

#include <signal.h>

int main(int count, char **arguments) {
    /* With no folder for a profile, the first call goes through the probing child every time. */
    const char *const *unprobed = WORDS("XDG_CACHE_HOME=/dev/null");
    const struct scenario scenarios[] = {
        {SCENARIO(sixty_four_threads_make_their_first_call_at_once), unprobed},
        {SCENARIO(a_thread_with_a_256_kibibyte_stack_starts_the_device), unprobed},
        {SCENARIO(back_ends_are_set_while_other_threads_compute)},
        {SCENARIO(a_child_forked_before_the_first_call_uses_the_cpu)},
        {SCENARIO(a_child_forked_after_a_call_uses_the_cpu)},
        /* A sanitizer's allocator may be locked at the moment of the fork. */
        {SCENARIO(children_forked_while_another_thread_offloads_use_the_cpu),
         .only_by_name = IS_SANITIZED},
        {SCENARIO(exit_handlers_get_right_results)},
        {SCENARIO(exit_is_safe_while_another_thread_offloads)},
        {SCENARIO(signal_handlers_stay_as_they_were)},
#ifdef __x86_64__
        {SCENARIO(integer_division_by_zero_still_traps), .status = 128 + SIGFPE},
#endif
        {SCENARIO(the_floating_point_mode_stays_as_it_was)},
        {SCENARIO(floating_point_traps_do_not_fire)},
        {SCENARIO(a_stream_of_signals_disturbs_nothing), unprobed},
        {SCENARIO(a_host_that_ignores_its_children_gets_the_device), unprobed},
        {SCENARIO(a_host_with_closed_standard_streams_gets_the_device), unprobed},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
