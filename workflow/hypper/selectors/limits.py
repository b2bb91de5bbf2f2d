"""LightGBM's settings for small tables."""

FULL_ROWS = 1000


def small_table_limits(rows: int) -> dict[str, float]:
    """LightGBM's limits on leaves and categories, scaled down where they would stop it learning."""
    share = min(1, rows / FULL_ROWS)
    return {
        "min_child_samples": max(3, round(20 * share)),
        "min_data_per_group": max(3, round(100 * share)),
        "cat_smooth": 10 * share,
    }
