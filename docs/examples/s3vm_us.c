/* S3VM-us in C. It answers `s3vm-ref check s3vm-us`, which gives it the rule's inputs, and the
   whole methods svm, tsvm and s3vm-us of `s3vm-ref check method` and `s3vm-ref compare`. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The SVM on the first n rows of the m x m matrix K, by pair steps on beta = y alpha. It starts
   from the feasible beta that it is given, and leaves the scores of all m rows in f. */
static void train(int m, int n, const double *K, const double *y, const double *C, double *beta,
                  double *f) {
    memset(f, 0, m * sizeof *f);
    for (int i = 0; i < n; i++)
        for (int k = 0; beta[i] != 0 && k < m; k++) f[k] += beta[i] * K[i * m + k];
    for (;;) {
        /* Raise the row i with the steepest gradient y - f, and lower the row j that gains most. */
        int i = -1, j = -1;
        double top = -INFINITY, bottom = INFINITY, most = 0, step = 0;
        for (int k = 0; k < n; k++)
            if (beta[k] < (y[k] > 0 ? C[k] : 0) && y[k] - f[k] > top) top = y[k] - f[k], i = k;
        for (int k = 0; k < n; k++) {
            if (beta[k] <= (y[k] > 0 ? 0 : -C[k])) continue;
            double slope = top - (y[k] - f[k]);
            if (y[k] - f[k] < bottom) bottom = y[k] - f[k];
            if (slope <= 0) continue;
            double curvature = fabs(K[i * m + i] + K[k * m + k] - 2 * K[i * m + k]) + 1e-100;
            if (slope * slope > most * curvature)
                most = slope * slope / curvature, step = slope / curvature, j = k;
        }
        if (top - bottom < 1e-3) { /* Any bias between the two is optimal. */
            for (int k = 0; k < m; k++) f[k] += (top + bottom) / 2;
            return;
        }
        double high = y[i] > 0 ? C[i] : 0, low = y[j] > 0 ? 0 : -C[j];
        step = fmin(step, fmin(high - beta[i], beta[j] - low));
        beta[i] = step == high - beta[i] ? high : beta[i] + step;
        beta[j] = step == beta[j] - low ? low : beta[j] - step;
        for (int k = 0; k < m; k++) f[k] += step * (K[i * m + k] - K[j * m + k]);
    }
}

/* The unlabeled row with this label whose score fits it worst, or -1 if no row has the label. */
static int worst(int l, int m, const double *y, const double *f, int label) {
    int found = -1;
    for (int i = l; i < m; i++)
        if (y[i] == label && (found < 0 || label * f[i] < label * f[found])) found = i;
    return found;
}

/* TSVM, started from the SVM's beta and f. It leaves the assigned labels in y, after the given. */
static void tsvm(int l, int m, const double *K, double *y, double *C, double *beta, double *f) {
    int l_positive = 0;
    for (int i = 0; i < l; i++) l_positive += y[i] > 0;
    for (int i = l; i < m; i++) y[i] = -1;
    for (int n = (2 * (m - l) * l_positive + l) / (2 * l); n > 0; n--) y[worst(l, m, y, f, -1)] = 1;
    for (double s = 1e-5;; s = fmin(2 * s, 1)) {
        for (int switched = 1; switched;) {
            for (int i = l; i < m; i++)
                C[i] = s * C[0] * (y[i] > 0 ? (double)(l - l_positive) / l_positive : 1);
            train(m, m, K, y, C, beta, f);
            /* Two rows that switch their labels exchange their beta too, so it stays feasible.
               Scores within twice the solver's tolerance count as equal. */
            for (switched = 0;; switched++) {
                int i = worst(l, m, y, f, 1), j = worst(l, m, y, f, -1);
                if (i < 0 || j < 0 || f[i] >= f[j] - 2e-3) break;
                double beta_i = beta[i];
                y[i] = -1, y[j] = 1, beta[i] = beta[j], beta[j] = beta_i;
            }
        }
        if (s == 1) return;
    }
}

/* Prim's algorithm, started from the rows with a hop of 0. It leaves in hop[i] the edge by which
   row i joined the tree, and in meets[i] the longest edge so far: the height at which i meets them. */
static void grow(int m, const double *D, double *hop, double *meets) {
    int *outside = malloc(m * sizeof *outside), next = 0;
    for (int i = 0; i < m; i++) {
        outside[i] = i;
        if (hop[i] < hop[next]) next = i;
    }
    double longest = 0;
    for (int left = m - 1; left >= 0; left--) {
        int row = outside[next];
        outside[next] = outside[left];
        meets[row] = longest = fmax(longest, hop[row]);
        double least = INFINITY;
        for (int k = 0; k < left; k++) {
            int i = outside[k];
            if (D[row * m + i] < hop[i]) hop[i] = D[row * m + i];
            if (hop[i] < least) least = hop[i], next = k;
        }
    }
    free(outside);
}

/* The number of merges up to a height, so that tied merges share the last step. */
static int step(int m, const double *heights, double height) {
    int merges = 0;
    for (int i = 1; i < m; i++) merges += heights[i] <= height * (1 + 1e-9);
    return merges;
}

/* Overwrites the SVM's labels with the answer. */
static void s3vm_us(int l, int u, double *svm, const double *s3vm, const double *y,
                    const double *D, double epsilon) {
    int m = l + u, *t = calloc(u, sizeof *t), *in_B = calloc(u, sizeof *in_B);
    double *heights = malloc(4 * m * sizeof *heights);
    double *hop = heights + m, *positive = hop + m, *negative = positive + m;
    for (int i = 0; i < m; i++) heights[i] = i == 0 ? 0 : INFINITY;
    grow(m, D, heights, hop);
    for (int label = -1; label <= 1; label += 2) {
        for (int i = 0; i < m; i++) hop[i] = i < l && y[i] == label ? 0 : INFINITY;
        grow(m, D, hop, label > 0 ? positive : negative);
    }
    double threshold = ceil(epsilon * m - 1e-9), vote = 0; /* 0.28 * 25 must be 7 */
    for (int i = 0; i < u; i++) {
        if (svm[i] == s3vm[i]) continue;
        t[i] = step(m, heights, negative[l + i]) - step(m, heights, positive[l + i]);
        in_B[i] = abs(t[i]) >= threshold;
        if (in_B[i]) vote += (s3vm[i] - svm[i]) * t[i];
    }
    for (int i = 0; i < u; i++)
        if (in_B[i] && vote >= 0) svm[i] = s3vm[i];
    free(t), free(in_B), free(heights);
}

/* Every input is a number or nested arrays of numbers, so this is all the JSON that it takes. */
static int read_numbers(char *line, const char *key, double *out) {
    int count = 0;
    char *at = strstr(line, key) + strlen(key);
    while (*at != '"' && *at != '}')
        if (strchr("-0123456789", *at)) out[count++] = strtod(at, &at);
        else at++;
    return count;
}

static void print_signs(const char *key, int count, const double *values) {
    printf("\"%s\": [", key);
    for (int i = 0; i < count; i++) printf("%s%d", i ? ", " : "", values[i] >= 0 ? 1 : -1);
    printf("], ");
}

static double seconds_since(clock_t start) { return (double)(clock() - start) / CLOCKS_PER_SEC; }

/* Each of these two prints its outputs, and returns its time. `space` holds the input's numbers. */
static double answer_rule(char *line, double *space) {
    double *svm = space, epsilon;
    int u = read_numbers(line, "\"y_svm\"", svm);
    double *s3vm = svm + u, *y = s3vm + read_numbers(line, "\"y_s3vm\"", s3vm);
    int l = read_numbers(line, "\"y\"", y);
    read_numbers(line, "\"D\"", y + l);
    read_numbers(line, "\"epsilon\"", &epsilon);
    clock_t start = clock();
    s3vm_us(l, u, svm, s3vm, y, y + l, epsilon);
    print_signs("labels", u, svm);
    return seconds_since(start);
}

static double answer_method(char *line, double *space) {
    double *given = space, width, cost;
    int l = read_numbers(line, "\"y\"", given);
    double *X = given + l;
    int d = read_numbers(line, "\"X_labeled\"", X) / l;
    int u = read_numbers(line, "\"X_unlabeled\"", X + l * d) / d, m = l + u;
    read_numbers(line, "\"width\"", &width);
    read_numbers(line, "\"C\"", &cost);
    int linear = strstr(line, "\"linear\"") != NULL, only_svm = strstr(line, "\"svm\"") != NULL;
    int guarded = strstr(line, "\"s3vm-us\"") != NULL;

    clock_t start = clock();
    double *D = calloc(2 * m * m + 5 * m, sizeof *D), *K = D + m * m, *y = K + m * m;
    double *C = y + m, *beta = C + m, *f = beta + m, *labels = f + m;
    for (int i = 0; i < m; i++)
        for (int j = 0; j <= i; j++) {
            double square = 0;
            for (int k = 0; k < d; k++) square += pow(X[i * d + k] - X[j * d + k], 2);
            D[i * m + j] = D[j * m + i] = sqrt(square);
            /* The linear kernel with the first row as its origin, which changes only the bias. */
            double product = (pow(D[i * m], 2) + pow(D[j * m], 2) - square) / 2;
            K[i * m + j] = K[j * m + i] = linear ? product : exp(-square / (width * width));
        }
    for (int i = 0; i < l; i++) y[i] = given[i], C[i] = cost;
    train(m, l, K, y, C, beta, f);
    for (int i = 0; i < u; i++) labels[i] = f[l + i] >= 0 ? 1 : -1;
    if (!only_svm) {
        print_signs("y_svm", u, labels);
        tsvm(l, m, K, y, C, beta, f);
        print_signs("assigned", u, y + l);
        for (int i = l; i < m; i++) f[i] = f[i] >= 0 ? 1 : -1;
    }
    if (guarded) {
        print_signs("y_s3vm", u, f + l);
        s3vm_us(l, u, labels, f + l, y, D, 0.1);
    }
    print_signs("labels", u, guarded ? labels : f + l);
    free(D);
    return seconds_since(start);
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        double *space = malloc(length * sizeof *space);
        int whole = strstr(line, "\"X_labeled\"") != NULL;
        printf("{");
        double seconds = whole ? answer_method(line, space) : answer_rule(line, space);
        printf("\"seconds\": %g}\n", seconds);
        fflush(stdout);
        free(space);
    }
    free(line);
}
