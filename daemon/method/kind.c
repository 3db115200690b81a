#include "daemon/method/kind.h"

#include <pthread.h>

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

static const char *planned_names[COUNT_OF(names)];

const struct kind *kind_find(const char *name)
{
    int index = text_find_word(names, name);
    return index < 0 ? NULL : kinds[index];
}

const struct kind *kind_of(const char *name)
{
    static const struct metric_spec *const no_metrics[] = {NULL};
    static const struct kind unknown = {.metrics = no_metrics};
    const struct kind *kind = kind_find(name);
    return kind != NULL ? kind : &unknown;
}

const char *const *kind_all_names(void)
{
    return names;
}

static void list_planned_names(void)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i]->plan != NULL)
            planned_names[count++] = names[i];
}

const char *const *method_kind_names(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_planned_names);
    return planned_names;
}

size_t kind_count_metrics(const struct kind *kind)
{
    size_t count = 0;
    while (kind->metrics[count] != NULL)
        count++;
    return count;
}

size_t kind_count_verdicts(const struct kind *kind)
{
    size_t count = 0;
    while (kind->verdicts != NULL && kind->verdicts[count] != NULL)
        count++;
    return count;
}

enum score_part kind_score_part(const struct kind *kind, const struct point *point,
                                const struct metric_spec *metric)
{
    if (kind->layout.choose_score_part != NULL)
        return kind->layout.choose_score_part(point);
    return metric->score_part;
}

static json_t *describe_metric(const struct metric_spec *metric)
{
    return json_pack("{s:s, s:s, s:s, s:s?, s:b}", "name", metric->name, "title", metric->title,
                     "unit", metric_base_unit(metric->unit), "better",
                     metric_better_word(metric->direction), "main", metric->main);
}

static json_t *describe_verdict(const struct verdict_spec *verdict)
{
    json_t *words = json_array();
    json_t *titles = json_object();
    for (const struct verdict_word *word = verdict->words; word->name != NULL; word++) {
        json_array_append_new(words, json_string(word->name));
        json_set_text(titles, word->name, word->title);
    }
    return json_pack("{s:s, s:s, s:o, s:o}", "name", verdict->name, "title", verdict->title,
                     "words", words, "word_titles", titles);
}

json_t *kind_describe(const char *name)
{
    const struct kind *kind = kind_of(name);
    json_t *metrics = json_array();
    json_t *verdicts = json_array();
    for (size_t i = 0; i < kind_count_metrics(kind); i++)
        if (!kind->metrics[i]->detail)
            json_array_append_new(metrics, describe_metric(kind->metrics[i]));
    for (size_t i = 0; i < kind_count_verdicts(kind); i++)
        json_array_append_new(verdicts, describe_verdict(kind->verdicts[i]));
    return json_pack("{s:s, s:s?, s:b, s:o, s:o}", "name", name, "title", kind->title, "decimal",
                     kind->layout.decimal, "metrics", metrics, "verdicts", verdicts);
}
