// A classic script in the oldest syntax, so that a browser which cannot run the editor still says why.
addEventListener("DOMContentLoaded", function tellIfTooOld() {
  var features = "toSorted" in Array.prototype && window.CSS && CSS.supports("container-type", "size");
  var notice = document.getElementById("too-old");
  if (!features && notice) notice.hidden = false;
});
