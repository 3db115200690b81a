#include "tests/unit/unit.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"

void unit_fail(const char *file, int line, const char *what, const char *detail)
{
    print_error("%s: %s\n", what, detail);
    _fail(file, line);
    abort();
}

void unit_check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text == NULL || strstr(text, part) == NULL) {
        print_error("\"%s\" is not in \"%s\"\n", part, text != NULL ? text : "(NULL)");
        _fail(file, line);
    }
}

void unit_check_near(double got, double want, double share, const char *file, int line)
{
    if (!(fabs(got - want) <= fabs(want) * share)) {
        print_error("%.9g is not within %g%% of %.9g\n", got, share * 100, want);
        _fail(file, line);
    }
}

char *unit_make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = text_format("%s/ssdlab-unit-XXXXXX", parent != NULL ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

void unit_remove_folder(char *path)
{
    assert_int_equal(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT), 0);
    free(path);
}
