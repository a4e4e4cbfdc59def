/* Taylor series with range reduction, using only correctly rounded operations. */
#include "core/math/scalar.h"

/* Returns sin(TAU * `revolutions`), after reducing the argument to [-1/4, 1/4]. */
static double compute_sine(double revolutions) {
    revolutions -= round(revolutions);
    if (fabs(revolutions) > 0.25) revolutions = copysign(0.5, revolutions) - revolutions;
    if (fabs(revolutions) == 0.25) return 4 * revolutions;
    const double x = TAU * revolutions;
    double sum = 1;
    for (int term = 20; term >= 2; term -= 2) sum = 1 - sum * x * x / (term * (term + 1));
    return x * sum;
}

double scalar_sin(double radians) {
    return compute_sine(radians / TAU);
}

double scalar_cos(double radians) {
    return compute_sine(radians / TAU + 0.25);
}

/* Returns the arctangent of `tangent` in [0, 1]. Halving the angle twice shortens the series. */
static double compute_arctangent(double tangent) {
    for (int i = 0; i < 2; i++) tangent /= 1 + sqrt(1 + tangent * tangent);
    double sum = 0;
    for (int term = 23; term >= 1; term -= 2) sum = 1.0 / term - sum * tangent * tangent;
    return 4 * tangent * sum;
}

double scalar_atan2(double y, double x) {
    const double abs_x = fabs(x), abs_y = fabs(y);
    if (abs_x == 0 && abs_y == 0) return 0;
    const double acute =
        abs_y <= abs_x ? compute_arctangent(abs_y / abs_x) : TAU / 4 - compute_arctangent(abs_x / abs_y);
    const double angle = x < 0 ? TAU / 2 - acute : acute;
    return y < 0 ? -angle : angle;
}

double scalar_exp(double x) {
    const double ln2 = 0.6931471805599453;
    x = CLAMP(x, -700.0, 700.0);
    const double exponent = round(x / ln2), reduced = x - exponent * ln2;
    double sum = 1;
    for (int term = 14; term >= 1; term--) sum = 1 + sum * reduced / term;
    return ldexp(sum, (int)exponent);
}

double scalar_srgb_to_linear(double channel) {
    if (channel <= 0.04045) return channel / 12.92;
    /* base^2.4 is the square times its fifth root, which Newton's method computes. */
    const double base = (channel + 0.055) / 1.055, square = base * base;
    double root = sqrt(sqrt(square));
    for (int i = 0; i < 7; i++) root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
}
