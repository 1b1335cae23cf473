/* Sums are taken in one fixed order, so that a machine's vector width never changes a result. */
#include "lstm.h"

#include <math.h>
#include <string.h>

bool lstm_fits(const lstm *net, size_t size) {
    return size >= sizeof *net && net->classes <= LSTM_MAX_CLASSES &&
           size == sizeof *net + (size_t)net->vocabulary * LSTM_INPUTS;
}

/* A rational tanh, right to about 1e-4. Unlike libm's it is the same everywhere, and the compiler can
 * vectorise it. */
static inline float squash(float x) {
    x = 0.5F * (fabsf(x + 4.97F) - fabsf(x - 4.97F));
    float square = x * x;
    return x * (135135 + square * (17325 + square * (378 + square))) /
           (135135 + square * (62370 + square * (3150 + square * 28)));
}

static inline float sigmoid(float x) {
    return 0.5F + 0.5F * squash(0.5F * x);
}

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* `state` holds the token's embedding and then the units' outputs, which this replaces. */
WIDEST_VECTORS static void step(const float (*restrict weights)[LSTM_GATES], const float *restrict bias,
                                float *restrict state, float *restrict cells) {
    float gates[LSTM_GATES];
    memcpy(gates, bias, sizeof gates);
    for (int from = 0; from < LSTM_INPUTS + LSTM_UNITS; from += 4)
        for (int to = 0; to < LSTM_GATES; to++)
            gates[to] += (state[from] * weights[from][to] + state[from + 1] * weights[from + 1][to]) +
                         (state[from + 2] * weights[from + 2][to] + state[from + 3] * weights[from + 3][to]);
    for (int unit = 0; unit < LSTM_UNITS; unit++) {
        cells[unit] = sigmoid(gates[LSTM_UNITS + unit]) * cells[unit] +
                      sigmoid(gates[unit]) * squash(gates[2 * LSTM_UNITS + unit]);
        state[LSTM_INPUTS + unit] = sigmoid(gates[3 * LSTM_UNITS + unit]) * squash(cells[unit]);
    }
}

void lstm_read(const lstm *net, const uint32_t *tokens, const uint32_t *spans, size_t count,
               float (*features)[LSTM_FEATURES]) {
    for (size_t backwards = 0; backwards < 2; backwards++) {
        float state[LSTM_INPUTS + LSTM_UNITS] = {0}, cells[LSTM_UNITS] = {0};
        for (size_t i = 0; i < count; i++) {
            size_t at = backwards ? count - 1 - i : i;
            for (int input = 0; input < LSTM_INPUTS; input++)
                state[input] = net->embedding_scale * (float)net->embeddings[tokens[at]][input];
            step(net->directions[backwards].weights, net->directions[backwards].bias, state, cells);
            float *highest = features[spans[at]] + backwards * LSTM_UNITS;
            for (int unit = 0; unit < LSTM_UNITS; unit++)
                highest[unit] =
                    state[LSTM_INPUTS + unit] > highest[unit] ? state[LSTM_INPUTS + unit] : highest[unit];
        }
    }
}

void lstm_classify(const lstm *net, const float features[LSTM_FEATURES],
                   float probabilities[LSTM_MAX_CLASSES]) {
    float scores[LSTM_MAX_CLASSES], total = 0;
    memcpy(scores, net->output_bias, sizeof scores);
    for (int feature = 0; feature < LSTM_FEATURES; feature++)
        for (int to = 0; to < LSTM_MAX_CLASSES; to++)
            scores[to] += features[feature] * net->output[feature][to];
    for (uint32_t i = 0; i < net->classes; i++)
        total += probabilities[i] = expf(scores[i]);
    for (uint32_t i = 0; i < net->classes; i++)
        probabilities[i] /= total;
}
