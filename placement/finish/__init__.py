"""The steps that both placers end with: joining stations, choosing their pieces, and compacting."""
