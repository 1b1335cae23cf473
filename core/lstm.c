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
#define WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

WIDEST_VECTORS static void add_inputs(const float (*restrict weights)[LSTM_GATES],
                                      const float *restrict inputs, float *restrict gates) {
    for (int from = 0; from < LSTM_INPUTS; from += 4)
        for (int to = 0; to < LSTM_GATES; to++)
            gates[to] +=
                (inputs[from] * weights[from][to] + inputs[from + 1] * weights[from + 1][to]) +
                (inputs[from + 2] * weights[from + 2][to] + inputs[from + 3] * weights[from + 3][to]);
}

static inline int16_t high_half(int16_t a, int16_t b) {
    return (int16_t)((a * b) >> 16);
}

/* This is most of the work. In 16 bits its weights fit the processor's nearest cache. */
WIDEST_VECTORS static void add_outputs(const int16_t (*restrict weights)[LSTM_GATES], float scale,
                                       const float *restrict outputs, float *restrict gates) {
    int16_t fixed[LSTM_UNITS], sums[LSTM_GATES];
    for (int unit = 0; unit < LSTM_UNITS; unit++)
        fixed[unit] = (int16_t)(outputs[unit] * 32000);
    /* Each product is rounded down, by a half on average. */
    for (int to = 0; to < LSTM_GATES; to++)
        sums[to] = LSTM_UNITS / 2;
    for (int from = 0; from < LSTM_UNITS; from += 4)
        for (int to = 0; to < LSTM_GATES; to++)
            sums[to] = (int16_t)(sums[to] + high_half(fixed[from], weights[from][to]) +
                                 high_half(fixed[from + 1], weights[from + 1][to]) +
                                 high_half(fixed[from + 2], weights[from + 2][to]) +
                                 high_half(fixed[from + 3], weights[from + 3][to]));
    scale *= 65536.0F / 32000;
    for (int to = 0; to < LSTM_GATES; to++)
        gates[to] += scale * (float)sums[to];
}

/* What a token adds to the gates is the same wherever it stands. */
static const float *gates_of(const lstm *net, lstm_cache *cache, size_t direction, uint32_t token) {
    size_t slot = token % LSTM_CACHED_TOKENS;
    float *gates = cache->gates[direction][slot], embedding[LSTM_INPUTS];
    if (cache->tokens[direction][slot] != token + 1) {
        cache->tokens[direction][slot] = token + 1;
        for (int input = 0; input < LSTM_INPUTS; input++)
            embedding[input] = net->embedding_scale * (float)net->embeddings[token][input];
        memcpy(gates, net->directions[direction].bias, sizeof net->directions[direction].bias);
        add_inputs(net->directions[direction].weights, embedding, gates);
    }
    return gates;
}

WIDEST_VECTORS static void step(const float *restrict gates, float *restrict cells, float *restrict outputs,
                                float *restrict highest) {
    for (int unit = 0; unit < LSTM_UNITS; unit++) {
        cells[unit] = sigmoid(gates[LSTM_UNITS + unit]) * cells[unit] +
                      sigmoid(gates[unit]) * squash(gates[2 * LSTM_UNITS + unit]);
        outputs[unit] = sigmoid(gates[3 * LSTM_UNITS + unit]) * squash(cells[unit]);
        highest[unit] = outputs[unit] > highest[unit] ? outputs[unit] : highest[unit];
    }
}

void lstm_read(const lstm *net, lstm_cache *cache, const uint32_t *tokens, const uint32_t *spans,
               size_t count, float (*features)[LSTM_FEATURES]) {
    for (size_t backwards = 0; backwards < 2; backwards++) {
        float outputs[LSTM_UNITS] = {0}, cells[LSTM_UNITS] = {0}, gates[LSTM_GATES];
        for (size_t i = 0; i < count; i++) {
            size_t at = backwards ? count - 1 - i : i;
            memcpy(gates, gates_of(net, cache, backwards, tokens[at]), sizeof gates);
            add_outputs(net->directions[backwards].recurrent, net->recurrent_scale, outputs, gates);
            step(gates, cells, outputs, features[spans[at]] + backwards * LSTM_UNITS);
        }
    }
}

WIDEST_VECTORS void lstm_classify(const lstm *net, const float features[LSTM_FEATURES],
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
