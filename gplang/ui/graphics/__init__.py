"""Drawing scenes, curves and trees, in terminal cells and as SVG."""
