def draw_figures(results, methods, out):
    pass
