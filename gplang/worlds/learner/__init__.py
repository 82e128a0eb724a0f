"""The evolution of a perceptron's learning rule."""
