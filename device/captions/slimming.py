"""Makes Moonshine's decoder quicker and smaller, once, after its download.

As published, each of its two branches turns the whole 8-bit vocabulary table into 54 MB of floats for every token.
Here one 8-bit product after the branches takes the place of that.
"""

import tempfile
from pathlib import Path

from device.data.durable import sync

VERSION = 2  # of this edit, so that a file made by another is not used
WEIGHTS = ".weights"  # in a file of their own they are mapped, and not copied, which saves 25 MB
HIDDEN, TABLE = "last_hidden_state", "vocabulary_table"


def slimmed(decoder: Path) -> Path:
    from huggingface_hub import cached_assets_path

    revision = decoder.parents[1].name
    path = cached_assets_path("handsay", "captions") / f"decoder-{revision}-{VERSION}.onnx"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as staging:  # another process never sees half a file
            _slim(decoder, staged := Path(staging, path.name))
            for file in (staged.with_suffix(WEIGHTS), staged):
                sync(file)
                file.replace(path.with_name(file.name))
    return path


def _slim(decoder: Path, out: Path) -> None:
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
    onnx.save(model, out, save_as_external_data=True, location=out.with_suffix(WEIGHTS).name, size_threshold=100_000)
