"""Counters such as gold, gaining and paying them, and an army's rating."""
