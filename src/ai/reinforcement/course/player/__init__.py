"""Play a problem, or watch a learner play it. Every view draws one `Recording`."""
