#include "daemon/method/kind.h"

#include "proto/text.h"

#define KIND(name, symbol) name,
static const char *const names[] = {
#include "daemon/method/kinds.def"
    NULL};
#undef KIND

#define KIND(name, symbol) &(symbol),
static const struct kind *const kinds[] = {
#include "daemon/method/kinds.def"
};
#undef KIND

const struct kind *kind_find(const char *name)
{
    int index = text_find_word(names, name);
    return index < 0 ? NULL : kinds[index];
}

const char *const *method_kind_names(void)
{
    return names;
}

const char *method_kind_title(const char *kind)
{
    const struct kind *found = kind_find(kind);
    return found != NULL ? found->title : NULL;
}

const struct metric_spec *method_kind_metrics(const char *kind)
{
    static const struct metric_spec none[] = {{0}};
    const struct kind *found = kind_find(kind);
    return found != NULL ? found->metrics : none;
}

const struct verdict_spec *method_kind_verdicts(const char *kind)
{
    static const struct verdict_spec none[] = {{0}};
    const struct kind *found = kind_find(kind);
    return found != NULL && found->verdicts != NULL ? found->verdicts : none;
}
