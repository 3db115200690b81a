/* A chart's SVG, rendered by librsvg. */
#include <librsvg/rsvg.h>
#include <math.h>

#include "daemon/report/picture/picture.h"

enum { DEFAULT_WIDTH_PX = 1440, TALLEST_SURFACE_PX = 32767 };

static cairo_status_t add_bytes(void *out, const unsigned char *data, unsigned size)
{
    buffer_add(out, data, size);
    return CAIRO_STATUS_SUCCESS;
}

/* The share of its size at which the picture is within the limits; 1 if it is already. */
static double share_that_fits(struct picture_size size)
{
    double by_area = sqrt(PICTURE_MOST_PIXELS / ((double)size.width_px * size.height_px));
    double by_height = (double)TALLEST_SURFACE_PX / size.height_px;
    return fmin(1, fmin(by_area, by_height));
}

static bool render(const struct buffer *svg, cairo_surface_t *surface, struct error *error)
{
    g_autoptr(GError) failure = NULL;
    RsvgHandle *handle = rsvg_handle_new_from_data((const guint8 *)svg->data, svg->size, &failure);
    if (handle == NULL)
        return error_set(error, ERROR_SYSTEM, "the picture cannot be read: %s", failure->message);
    RsvgRectangle whole = {
        .width = cairo_image_surface_get_width(surface),
        .height = cairo_image_surface_get_height(surface),
    };
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    bool rendered = rsvg_handle_render_document(handle, cairo, &whole, &failure);
    cairo_destroy(cairo);
    g_object_unref(handle);
    if (!rendered)
        return error_set(error, ERROR_SYSTEM, "the picture cannot be drawn: %s", failure->message);
    return true;
}

static void release_surface(cairo_surface_t **surface)
{
    cairo_surface_destroy(*surface);
}

bool picture_add_png(const struct chart *chart, struct picture_options options, struct buffer *out,
                     struct error *error)
{
    bool size_was_chosen = options.width_px > 0;
    if (!size_was_chosen)
        options.width_px = DEFAULT_WIDTH_PX;
    AUTO_BUFFER struct buffer svg = {0};
    struct picture_size size = picture_add_svg(chart, options, &svg);
    double share = share_that_fits(size);
    if (share < 1 && size_was_chosen)
        return error_set(error, ERROR_INVALID,
                         "width: the picture \"%s\" would be %u by %u pixels, which is too large "
                         "for a PNG; ask for a width of at most %.0f, or for SVG",
                         chart->id, size.width_px, size.height_px,
                         floor(size.width_px * share) - 1);

    CLEANUP(release_surface)
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(size.width_px * share), (int)(size.height_px * share));
    if (!render(&svg, surface, error))
        return false;
    cairo_status_t status = cairo_surface_write_to_png_stream(surface, add_bytes, out);
    if (status != CAIRO_STATUS_SUCCESS)
        return error_set(error, ERROR_SYSTEM, "the picture cannot be written: %s",
                         cairo_status_to_string(status));
    return true;
}
