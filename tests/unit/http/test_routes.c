/* The route table against the OpenAPI document, and against its own rules. */
#include "tests/unit/unit.h"

#include <string.h>

#include "daemon/http/openapi.h"

static const json_t *resolve(const json_t *document, const json_t *parameter)
{
    const char *reference = json_get_text(parameter, "$ref");
    if (reference == NULL)
        return parameter;
    const json_t *shared = json_object_get(json_object_get(document, "components"), "parameters");
    return json_object_get(shared, strrchr(reference, '/') + 1);
}

static size_t count_character(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += *text == wanted;
    return count;
}

static void check_parameters(const json_t *document, const json_t *operation,
                             const struct route *route)
{
    const json_t *parameters = json_object_get(operation, "parameters");
    size_t in_query = 0;
    size_t in_path = 0;
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = resolve(document, json_array_get(parameters, i));
        const char *name = json_get_text_or_empty(parameter, "name");
        const char *place = json_get_text(parameter, "in");
        AUTO_FREE char *segment = text_format("{%s}", name);
        in_query += text_equal(place, "query") && route_takes_parameter(route, name);
        in_path += text_equal(place, "path") && strstr(route->path, segment) != NULL;
        if (text_equal(place, "query") && !route_takes_parameter(route, name))
            fail_msg("%s %s does not take %s", route->method, route->path, name);
    }
    if (in_query != (route->query != NULL ? count_character(route->query, ' ') + 1 : 0) ||
        in_path != count_character(route->path, '{'))
        fail_msg("%s %s has parameters that are not described", route->method, route->path);
}

static void the_document_has_exactly_the_routes(void **state)
{
    struct error error;
    json_auto_t *document = openapi_describe(&error);
    assert_non_null(document);
    size_t route_count = 0;
    for (const struct route *route = routes; route->method != NULL; route++, route_count++) {
        const json_t *operation = openapi_find_operation(document, route);
        if (json_get_text(operation, "summary") == NULL)
            fail_msg("%s %s is not described in daemon/http/openapi/", route->method, route->path);
        if ((json_object_get(operation, "requestBody") != NULL) != (route->body != BODY_NONE))
            fail_msg("%s %s differs in whether it has a body", route->method, route->path);
        check_parameters(document, operation, route);
    }
    size_t operation_count = 0;
    const char *path = NULL;
    json_t *operations = NULL;
    json_object_foreach (json_object_get(document, "paths"), path, operations)
        operation_count += json_object_size(operations);
    assert_int_equal(operation_count, route_count);
}

static void each_route_can_be_reached(void **state)
{
    for (const struct route *route = routes; route->method != NULL; route++) {
        AUTO_BUFFER struct buffer allowed = {0};
        assert_ptr_equal(route_find(route->method, route->path, &allowed), route);
        assert_true(route->read != NULL || route->write != NULL || route->finish != NULL);
    }
}

static void what_people_change_is_audited(void **state)
{
    for (const struct route *route = routes; route->method != NULL; route++)
        if ((route->audit != NULL) != (route->write != NULL && route->role != ROLE_AGENT))
            fail_msg("%s %s", route->method, route->path);
}

static enum lane lane_of(const char *path, const char *query)
{
    AUTO_BUFFER struct buffer allowed = {0};
    json_auto_t *parameters = json_loads(query, 0, NULL);
    return route_find_lane(route_find("GET", path, &allowed), &(struct call){.query = parameters});
}

static void documents_never_keep_the_dashboards_reads_waiting(void **state)
{
    assert_int_equal(lane_of("/runs", "{}"), LANE_LIGHT);
    assert_int_equal(lane_of("/runs", "{\"limit\":\"5000\"}"), LANE_HEAVY);
    assert_int_equal(lane_of("/compare", "{}"), LANE_HEAVY);
    assert_int_equal(lane_of("/compare", "{\"format\":\"zip\"}"), LANE_BULK);
    assert_int_equal(lane_of("/backup", "{}"), LANE_BULK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_document_has_exactly_the_routes),
        cmocka_unit_test(each_route_can_be_reached),
        cmocka_unit_test(documents_never_keep_the_dashboards_reads_waiting),
        cmocka_unit_test(what_people_change_is_audited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
