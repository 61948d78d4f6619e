/* Scenarios for whichever device back end is named. They use only a small sgemm. */
#ifndef PROCESS_ANY_DEVICE_H
#define PROCESS_ANY_DEVICE_H

#include "device/harness/steps.h"

/* threads.c */
void sixty_four_threads_make_their_first_call_at_once(void);
void a_thread_with_a_256_kibibyte_stack_starts_the_device(void);
void back_ends_are_set_while_other_threads_compute(void);

/* lives.c */
void a_child_forked_before_the_first_call_uses_the_cpu(void);
void a_child_forked_after_a_call_uses_the_cpu(void);
void children_forked_while_another_thread_offloads_use_the_cpu(void);
void exit_handlers_get_right_results(void);
void exit_is_safe_while_another_thread_offloads(void);

/* hosts.c */
void signal_handlers_stay_as_they_were(void);
void integer_division_by_zero_still_traps(void);
void the_floating_point_mode_stays_as_it_was(void);
void floating_point_traps_do_not_fire(void);
void a_stream_of_signals_disturbs_nothing(void);
void a_host_that_ignores_its_children_gets_the_device(void);
void a_host_with_closed_standard_streams_gets_the_device(void);

#endif
