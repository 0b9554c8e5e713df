/* S3VM-us (Algorithm 3) in C, as a candidate for `s3vm-ref check s3vm-us`. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        double *svm = malloc(length * sizeof *svm), epsilon;
        int u = read_numbers(line, "\"y_svm\"", svm);
        double *s3vm = svm + u, *y = s3vm + read_numbers(line, "\"y_s3vm\"", s3vm);
        int l = read_numbers(line, "\"y\"", y);
        read_numbers(line, "\"D\"", y + l);
        read_numbers(line, "\"epsilon\"", &epsilon);

        clock_t start = clock();
        s3vm_us(l, u, svm, s3vm, y, y + l, epsilon);
        printf("{\"seconds\": %g, \"labels\": [", (double)(clock() - start) / CLOCKS_PER_SEC);
        for (int i = 0; i < u; i++) printf(i ? ", %g" : "%g", svm[i]);
        puts("]}");
        fflush(stdout);
        free(svm);
    }
    free(line);
}
