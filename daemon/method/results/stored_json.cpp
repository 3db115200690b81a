#include "daemon/method/results/stored_json.h"

#include <cstring>

#include <simdjson.h>

namespace dom = simdjson::dom;

/* What it gives lasts until this thread's next call. */
static simdjson::simdjson_result<dom::element> parse(const char *text)
{
    static thread_local dom::parser parser;
    return parser.parse(text, std::strlen(text));
}

static json_t *convert(dom::element element);

static json_t *convert_object(dom::object members)
{
    json_t *object = json_object();
    for (dom::key_value_pair member : members)
        json_object_setn_new_nocheck(object, member.key.data(), member.key.size(),
                                     convert(member.value));
    return object;
}

static json_t *convert_array(dom::array items)
{
    json_t *array = json_array();
    for (dom::element item : items)
        json_array_append_new(array, convert(item));
    return array;
}

static json_t *convert(dom::element element)
{
    switch (element.type()) {
    case dom::element_type::OBJECT:
        return convert_object(element.get_object().value_unsafe());
    case dom::element_type::ARRAY:
        return convert_array(element.get_array().value_unsafe());
    case dom::element_type::STRING:
        return json_string_nocheck(element.get_c_str().value_unsafe());
    case dom::element_type::INT64:
        return json_integer(element.get_int64().value_unsafe());
    case dom::element_type::UINT64:
    case dom::element_type::DOUBLE:
        return json_real(element.get_double().value_unsafe());
    case dom::element_type::BOOL:
        return json_boolean(element.get_bool().value_unsafe());
    default:
        return json_null();
    }
}

json_t *stored_json_parse(const char *text)
{
    dom::element root;
    if (parse(text).get(root) != simdjson::SUCCESS)
        return nullptr;
    return convert(root);
}

bool stored_json_visit_numbers(const char *text,
                               void (*visit)(void *context, const char *name, double value),
                               void *context)
{
    dom::object members;
    if (parse(text).get(members) != simdjson::SUCCESS)
        return false;
    for (dom::key_value_pair member : members)
        if (member.value.is_number())
            visit(context, member.key.data(), member.value.get_double().value_unsafe());
    return true;
}
