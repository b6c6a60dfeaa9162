"""Makes Moonshine's decoder quicker and smaller, once, after its download.

As published, each of its two branches turns the whole 8-bit vocabulary table into 54 MB of floats for every token.
Here one 8-bit product after the branches takes the place of that.
"""

from pathlib import Path

from device.speech.onnx_models import edited, save_mapped

EDITION, NAME = "slim-1", "decoder.onnx"
HIDDEN, TABLE = "last_hidden_state", "vocabulary_table"


def slimmed(decoder: Path) -> Path:
    return edited(decoder, EDITION, _slim) / NAME


def _slim(decoder: Path, folder: Path) -> None:
    import onnx
    from onnx.helper import make_node, make_opsetid, make_tensor_value_info

    model = onnx.load(decoder)
    (choice,) = model.graph.node
    for branch in (attribute.g for attribute in choice.attribute):
        makers = {name: node for node in branch.node for name in node.output}
        product = makers["logits"]
        to_floats = makers[product.input[1]]
        turning = makers[to_floats.input[0]]
        table, scaling = turning.input[0], to_floats.input[1:]
        branch.output[0].CopyFrom(make_tensor_value_info(product.input[0], onnx.TensorProto.FLOAT, None))
        for node in (product, to_floats, turning):
            branch.node.remove(node)
    choice.output[0] = HIDDEN
    model.graph.node.append(make_node("Transpose", [table], [TABLE]))
    model.graph.node.append(
        make_node("DynamicQuantizeMatMul", [HIDDEN, TABLE, *scaling], ["logits"], domain="com.microsoft")
    )
    model.opset_import.append(make_opsetid("com.microsoft", 1))
    save_mapped(model, folder / NAME)
