// Runs in the browser: each editor's own code opens our export, and moves a shape as a user would.
import { exportToSvg, restore } from "@excalidraw/excalidraw";
import mxgraph from "mxgraph";

// It is old enough to set its globals on `this`.
const mx = mxgraph.call(window, { mxLoadResources: false, mxLoadStylesheets: false });
// Its codec finds the classes that a file names on the window.
Object.assign(window, mx);

window.readDrawio = (xml) => {
  const graph = new mx.mxGraph(document.body.appendChild(document.createElement("div")));
  const file = mx.mxUtils.parseXml(xml);
  new mx.mxCodec(file).decode(file.querySelector("mxGraphModel"), graph.model);
  const cells = Object.values(graph.model.cells);
  const edges = cells.filter((cell) => cell.edge && cell.target);
  const tips = () => edges.map((edge) => graph.view.getState(edge).absolutePoints.at(-1).x);
  const before = tips();
  graph.moveCells(
    cells.filter((cell) => cell.vertex && cell.parent.id === "1"),
    300,
    0,
  );
  return {
    edges: edges.map((edge) => {
      const { dashed, startArrow, endArrow } = graph.getCellStyle(edge);
      const heads = [startArrow, endArrow].filter((head) => head && head !== "none").length;
      return [edge.value, edge.source?.value ?? "", edge.target.value, heads, Boolean(dashed)];
    }),
    moved: tips().map((x, place) => Math.round(x - before[place])),
  };
};

window.readExcalidraw = async (json) => {
  const scene = restore(JSON.parse(json), null, null, { repairBindings: true });
  const picture = await exportToSvg({ ...scene, skipInliningFonts: true });
  return {
    saved: JSON.stringify({ type: "excalidraw", elements: scene.elements }),
    texts: [...picture.querySelectorAll("text")].map((text) => text.textContent),
    picture: picture.outerHTML,
  };
};
