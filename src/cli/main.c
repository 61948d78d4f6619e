/* The blasmux command: finds the command that was asked for, and hands over to it. */
#include "cli/commands.h"

#include "platform/text.h"

#include <blasmux.h>

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static const struct command {
    const char *name;
    int (*run)(int count, char **arguments);
} COMMANDS[] = {
    {"sample", sample_command}, {"info", info_command}, {"bench", bench_command},
    {"check", check_command},   {"tune", tune_command}, {"run", run_command},
};

static const char HELP[] =
    "A BLAS that sends each call to the fastest place on this machine.\v"
    "Commands, each with a --help of its own:\n"
    "  sample   check that each back end computes a product correctly\n"
    "  info     show the back ends and devices, or explain a choice\n"
    "  bench    time routines beside other BLAS libraries\n"
    "  check    verify every routine on every back end\n"
    "  run      run a program, such as Python, with its large matrix products on blasmux\n"
    "  tune     measure the devices thoroughly, and print the crossover sizes\n\n"
    "Examples:\n"
    "  blasmux sample\n"
    "  blasmux info --explain dgemm 4096 4096 256\n"
    "  blasmux bench dgemm 4096 --with auto,openblas";

static const struct argp_option OPTIONS[] = {{"version", 'V', NULL, 0, "Print the version", -1},
                                             {0}};

struct choice {
    const struct command *command;
    int position;
};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct choice *choice = state->input;
    if (key == 'V') {
        printf("blasmux %s\n", blasmux_version());
        exit(EXIT_SUCCESS);
    }
    if (key != ARGP_KEY_ARG && key != ARGP_KEY_NO_ARGS)
        return ARGP_ERR_UNKNOWN;
    char names[BLASMUX_NAME_SIZE] = "";
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        APPEND_TEXT(names, "%s%s", i ? ", " : "", COMMANDS[i].name);
        if (text && strcasecmp(text, COMMANDS[i].name) == 0)
            *choice = (struct choice){&COMMANDS[i], state->next - 1};
    }
    if (!text)
        argp_error(state, "name a command: %s", names);
    else if (!choice->command)
        argp_error(state, "there is no command '%s': use one of %s", text, names);
    state->next = state->argc;
    return 0;
}

int main(int count, char **arguments) {
    struct choice choice = {0};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&(struct argp){OPTIONS, parse_option, "COMMAND [ARGUMENT...]", .doc = HELP}, count,
               arguments, ARGP_IN_ORDER, NULL, &choice);
    if (!choice.command)
        return EXIT_USAGE;
    static char name[BLASMUX_NAME_SIZE];
    SET_TEXT(name, "blasmux %s", choice.command->name);
    arguments[choice.position] = program_invocation_short_name = name;
    int status = choice.command->run(count - choice.position, arguments + choice.position);
    close_file(stdout, "the output");
    return status;
}
