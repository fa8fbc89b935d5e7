/* libyaml's bare event loop over the given files: the floor for anything that reads them. */
#include <stdio.h>
#include <yaml.h>

static int read_events(FILE *file) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    int ended = 0;
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event);) {
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ended;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file)
            return 1;
        int whole = read_events(file);
        fclose(file);
        if (!whole)
            return 1;
    }
    return 0;
}
