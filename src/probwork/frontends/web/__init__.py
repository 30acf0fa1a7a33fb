"""The browser: a static site that runs this same engine in Pyodide.

`building` gathers the site: the page in `site/`, what `bridge` writes for it, and the runtime, which `fetching`
downloads at the versions in `pins` and `packing` compiles. Then `publishing` writes it to a folder, or `serving`
hands it out. In the browser, `site/worker.js` starts Python, `starting` readies it, and the page calls `bridge`.
"""
