from recognizer.grammars.graph import BEGINNING


def sentences_of(graph, longest):
    """Every sentence of up to `longest` signs, with its best weight, found by walking the graph."""
    found, walks = {}, {((), BEGINNING): 0.0}
    for _ in range(longest):
        longer = {}
        for (signs, here), weight in walks.items():
            for node, entry in ((node, entry) for junction, node, entry in graph.entries if junction == here):
                for there, leaving in ((there, leaving) for source, there, leaving in graph.exits if source == node):
                    key = (*signs, graph.signs[node]), there
                    longer[key] = max(longer.get(key, -1e99), weight + entry + leaving)
        walks = longer
        for (signs, here), weight in walks.items():
            if here in graph.endings:
                found[signs] = max(found.get(signs, -1e99), weight + graph.endings[here])
    return found
