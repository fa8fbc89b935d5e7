#include "scan/report.h"

#include <inttypes.h>

void scan_report_flush(const ScanReport *report, GString *text) {
    report->write(text);
    g_string_truncate(text, 0);
}

void scan_append_count(GString *out, uint64_t count, const char *noun) {
    g_string_append_printf(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

NumberText scan_figure(double value) {
    if (value != 0 && value < 1e7)
        return number_fixed(value, number_decimals_for(value, 3));
    NumberText figure;
    g_ascii_formatd(figure.text, sizeof figure.text, "%.3g", value);
    return figure;
}
