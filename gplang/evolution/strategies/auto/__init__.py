"""The default search: a portfolio of strategies that share one budget."""

from gplang.evolution.strategies.auto.portfolio import Portfolio

STRATEGY = Portfolio
