import numpy as np

from recognition.training.compose.charts import Chart, Link, Node, random_chart, route


def test_a_loop_goes_round_the_side():
    first, second, third = Node("process", 0), Node("process", 2j), Node("decision", 4j)
    back = Link(third, second)
    chart = Chart([first, second, third], [Link(first, second), Link(second, third), back])
    route(chart, 0, np.random.default_rng(0))
    assert back.joins is None
    assert back.route[0] == 4j and back.route[-1] == 2j
    assert all(cell.real for cell in back.route[1:-1])


def test_routes_avoid_nodes_and_end_on_their_target_or_on_an_arrow_to_it():
    merges = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        chart = random_chart(rng)
        route(chart, 1, rng)
        cells = {node.cell for node in chart.nodes}
        for link in (link for link in chart.links if link.route):
            assert not cells & set(link.route[1:-1])
            if link.joins:
                merges += 1
                assert link.joins.target is link.target
                assert link.route[-1] in link.joins.route
            else:
                assert link.route[-1] == link.target.cell
    assert merges > 10
