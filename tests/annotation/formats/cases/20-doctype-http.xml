<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.1 20151215//EN" "http://dtd.invalid/JATS-journalpublishing1.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><body><sec><title>Results</title><table-wrap id="t1"><label>Table 1</label><table><tr><th>Ex</th><th>Yield</th></tr><tr><td>1</td><td>45</td></tr><tr><td>2</td><td>61</td></tr></table></table-wrap></sec></body></article>
