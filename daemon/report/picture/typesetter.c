#include "daemon/report/picture/typesetter.h"

#include <pango/pangocairo.h>

struct typesetter {
    PangoLayout *layout;
    PangoFontDescription *font;
    struct arena lines;
};

#ifdef SSDLAB_CHECKS_LEAKS
#include <sanitizer/lsan_interface.h>

/* Fontconfig keeps offsets in place of pointers, so its caches look lost. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

/* Without hinting, since a picture is shown at any size. */
static PangoContext *new_context(void)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    return context;
}

struct typesetter *typesetter_new(void)
{
    struct typesetter *typesetter = memory_new(1, sizeof *typesetter);
    PangoContext *context = new_context();
    typesetter->layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_wrap(typesetter->layout, PANGO_WRAP_WORD_CHAR);
    typesetter->font = pango_font_description_new();
    pango_font_description_set_family_static(typesetter->font, TYPESETTER_FAMILIES);
    return typesetter;
}

void typesetter_release(struct typesetter **typesetter)
{
    g_object_unref((*typesetter)->layout);
    pango_font_description_free((*typesetter)->font);
    arena_free(&(*typesetter)->lines);
    free(*typesetter);
}

/* Gives the width that the text takes. A width below 0 is no limit. */
static double lay_out(struct typesetter *typesetter, struct font font, const char *text, int width)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pango_font_description_set_absolute_size(typesetter->font, font.size_px * PANGO_SCALE);
    pango_font_description_set_weight(typesetter->font,
                                      font.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(typesetter->layout, typesetter->font);
    pango_layout_set_width(typesetter->layout, width);
    pango_layout_set_text(typesetter->layout, valid, -1);
    int taken;
    pango_layout_get_size(typesetter->layout, &taken, NULL);
    return pango_units_to_double(taken);
}

double typesetter_measure(struct typesetter *typesetter, struct font font, const char *text)
{
    return lay_out(typesetter, font, text, -1);
}

struct wrapped_text typesetter_wrap(struct typesetter *typesetter, struct font font,
                                    const char *text, double width_px)
{
    struct wrapped_text wrapped = {0};
    wrapped.width_px = lay_out(typesetter, font, text, pango_units_from_double(width_px));
    const char *valid = pango_layout_get_text(typesetter->layout);
    for (GSList *item = pango_layout_get_lines_readonly(typesetter->layout); item != NULL;
         item = item->next) {
        const PangoLayoutLine *line = item->data;
        char *copy =
            arena_format(&typesetter->lines, "%.*s", line->length, valid + line->start_index);
        *ARENA_APPEND(&typesetter->lines, wrapped.lines, wrapped.count) = g_strchomp(copy);
    }
    return wrapped;
}
