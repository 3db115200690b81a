#include "proto/features.h"

#include "proto/step.h"

static const struct {
    const char *name, *ability;
} features[] = {
#define FEATURE(constant, name, ability) {name, ability},
#include "proto/features.def"
#undef FEATURE
};

uint64_t step_needs(const struct step *step)
{
    uint64_t needs = 0;
    if (step_pages(step) != NULL)
        needs |= features_of(FEATURE_PAGES);
    if (step->kind == STEP_LOAD && !load_is_plain(&step->load))
        needs |= features_of(FEATURE_STREAMS);
    return needs;
}

json_t *features_list(void)
{
    json_t *names = json_array();
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        json_array_append_new(names, json_string(features[i].name));
    return names;
}

uint64_t features_read(const json_t *names)
{
    uint64_t found = 0;
    for (size_t at = 0; at < json_array_size(names); at++)
        for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
            if (text_equal(json_string_value(json_array_get(names, at)), features[feature].name))
                found |= features_of(feature);
    return found;
}

bool features_require(uint64_t needed, uint64_t offered, const char *bench, struct error *error)
{
    AUTO_BUFFER struct buffer lacking = {0};
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features_has(needed & ~offered, feature))
            buffer_format(&lacking, "%s%s", lacking.size > 0 ? " or " : "",
                          features[feature].ability);
    if (lacking.size == 0)
        return true;
    return error_set(error, ERROR_CONFLICT,
                     "the agent of the bench %s is too old to %s: upgrade ssdlab-agent there",
                     bench, buffer_text(&lacking));
}
