/* Kahan's compensated summation. */
#pragma once

typedef struct {
    double total, compensation;
} kahan_sum;

static inline void kahan_sum_add(kahan_sum *sum, double term) {
    const double corrected = term - sum->compensation;
    const double total = sum->total + corrected;
    sum->compensation = (total - sum->total) - corrected;
    sum->total = total;
}
