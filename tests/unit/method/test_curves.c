/* Generated curves of every shape, held to the shares of right answers that the manual states. */
#include <math.h>
#include <stdio.h>

#include "proto/text.h"
#include "tests/unit/method/bench.h"

enum { CURVES = 1200, MOST_PIECES = 128 };
enum shape { FLAT, FLAT_WITH_DIPS, SINGLE, SINGLE_WITH_DIPS, TWO_STAGE, SAWTOOTH, SHAPES };

static const char *const verdicts[] = {"none", "none", "single", "single", "two-stage", "sawtooth"};

struct recipe {
    uint64_t dice;
    double noise, interval_s;
    struct piece pieces[MOST_PIECES];
    size_t count;
    double total_mib, cache_mib, sample_mib;
};

/* Small values as often as large ones. */
static double any_scale(struct recipe *recipe, double least, double most)
{
    return exp(dice_between(&recipe->dice, log(least), log(most)));
}

static void add(struct recipe *recipe, double samples, double speed)
{
    double mib = samples * recipe->interval_s * speed;
    recipe->pieces[recipe->count++] =
        (struct piece){speed > 0 ? mib : samples * recipe->interval_s, speed};
    recipe->total_mib += mib;
}

static double step_down(struct recipe *recipe, double speed)
{
    return speed * (1 - any_scale(recipe, fmax(0.1, 2 * recipe->noise), 0.9));
}

/* Two dips or stalls, since three could be a sawtooth. */
static void add_dips(struct recipe *recipe, double samples, double speed)
{
    for (int dip = 0; dip < 2; dip++) {
        add(recipe, samples * dice_between(&recipe->dice, 0.3, 0.6), speed);
        double length = any_scale(recipe, 1, samples / 8);
        add(recipe, length, speed * fmax(0, dice_between(&recipe->dice, -0.2, 0.6)));
    }
    add(recipe, samples / 3, speed);
}

static void add_teeth(struct recipe *recipe, double peak)
{
    double low = peak * dice_between(&recipe->dice, 0.02, 0.18),
           low_samples = any_scale(recipe, 4, 60);
    double high = peak * dice_between(&recipe->dice, 0.65, 1),
           high_samples = any_scale(recipe, 5, 60);
    for (int teeth = (int)any_scale(recipe, 4, 40); teeth > 0; teeth--) {
        add(recipe, low_samples * dice_between(&recipe->dice, 0.9, 1.1), low);
        add(recipe, high_samples * dice_between(&recipe->dice, 0.9, 1.1), high);
    }
}

static void compose(struct recipe *recipe, enum shape shape)
{
    recipe->noise = dice_between(&recipe->dice, 0, 0.15);
    recipe->interval_s = any_scale(recipe, 0.1, 1);
    double speed = any_scale(recipe, 300, 6000), samples = any_scale(recipe, 8, 600);
    recipe->sample_mib = speed * recipe->interval_s;
    if (shape >= SINGLE)
        add(recipe, samples, speed);
    if (shape == TWO_STAGE) {
        speed = step_down(recipe, speed);
        add(recipe, fmax(8, samples * any_scale(recipe, 0.3, 3)), speed);
    }
    recipe->cache_mib = recipe->total_mib;
    if (shape == SAWTOOTH) {
        add_teeth(recipe, speed);
        return;
    }
    if (shape >= SINGLE)
        speed = step_down(recipe, speed);
    double rest =
        fmax(any_scale(recipe, 60, 3000), recipe->cache_mib / (speed * recipe->interval_s));
    if (shape == FLAT_WITH_DIPS || shape == SINGLE_WITH_DIPS)
        add_dips(recipe, rest, speed);
    else
        add(recipe, rest, speed);
}

static void generated_curves_get_their_verdicts_and_sizes(void **state)
{
    int right_verdicts = 0, undecided = 0, caches = 0, right_sizes = 0;
    uint64_t dice = 2018;
    for (int i = 0; i < CURVES; i++) {
        enum shape shape = (enum shape)(i % SHAPES);
        struct recipe recipe = {dice};
        compose(&recipe, shape);
        AUTO_BENCH struct bench bench = {"linear-write",
                                         .capacity_mib = recipe.total_mib,
                                         .interval_s = recipe.interval_s,
                                         .block_bytes = MIB,
                                         .noise = recipe.noise,
                                         .dice = recipe.dice};
        bench_load(&bench, "measure", 0, recipe.pieces);
        dice = bench.dice;
        json_auto_t *outcome = bench_analyse(&bench, 0);
        double error_mib = fabs(number_at(outcome, "metrics.slc_bytes") / MIB - recipe.cache_mib);
        right_verdicts += text_equal(text_at(outcome, "verdicts.cache"), verdicts[shape]);
        undecided += text_equal(text_at(outcome, "verdicts.cache"), "undecided");
        caches += shape >= SINGLE;
        right_sizes +=
            shape >= SINGLE && error_mib <= fmax(0.05 * recipe.cache_mib, recipe.sample_mib);
    }
    printf("%d of %d verdicts right, %d undecided; %d of %d cache sizes right\n", right_verdicts,
           CURVES, undecided, right_sizes, caches);
    assert_true(right_verdicts >= 0.98 * CURVES);
    assert_true(right_sizes >= 0.95 * caches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_curves_get_their_verdicts_and_sizes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
