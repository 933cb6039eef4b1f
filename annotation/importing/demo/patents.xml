<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-01</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 213/16</main-classification><further-classification>B01J 31/24</further-classification></classification-ipc>
<invention-title>Palladium-catalysed coupling of heteroaryl chlorides</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Example 1: choice of conditions</heading>
<p>2-Chloropyridine (1.0 mmol), phenylboronic acid (1.3 mmol) and base (2 equiv) were heated under nitrogen for 6 h as shown in Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Screening of ligand, base and solvent</title>
<tgroup cols="7"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><colspec colname="7"/><thead>
<row><entry>Entry</entry><entry>Catalyst (mol %)</entry><entry>Ligand</entry><entry>Base</entry><entry>Solvent</entry><entry>T (°C)</entry><entry>Yield (%)<sup>a</sup></entry></row>
</thead><tbody>
<row><entry>1</entry><entry>Pd(OAc)<sub>2</sub> (2)</entry><entry>PPh<sub>3</sub></entry><entry>K<sub>2</sub>CO<sub>3</sub></entry><entry>toluene</entry><entry>100</entry><entry>18</entry></row>
<row><entry>2</entry><entry>Pd(OAc)<sub>2</sub> (2)</entry><entry>PCy<sub>3</sub></entry><entry>K<sub>2</sub>CO<sub>3</sub></entry><entry>toluene</entry><entry>100</entry><entry>54</entry></row>
<row><entry>3</entry><entry>Pd<sub>2</sub>(dba)<sub>3</sub> (1)</entry><entry>L1</entry><entry>K<sub>3</sub>PO<sub>4</sub></entry><entry>dioxane</entry><entry>90</entry><entry>81</entry></row>
<row><entry>4</entry><entry>Pd<sub>2</sub>(dba)<sub>3</sub> (1)</entry><entry>L1</entry><entry>K<sub>3</sub>PO<sub>4</sub></entry><entry>dioxane/H<sub>2</sub>O</entry><entry>90</entry><entry>96 (92)</entry></row>
<row><entry>5</entry><entry>Pd<sub>2</sub>(dba)<sub>3</sub> (0.1)</entry><entry>L1</entry><entry>K<sub>3</sub>PO<sub>4</sub></entry><entry>dioxane/H<sub>2</sub>O</entry><entry>90</entry><entry>88</entry></row>
<row><entry>6</entry><entry>none</entry><entry>L1</entry><entry>K<sub>3</sub>PO<sub>4</sub></entry><entry>dioxane/H<sub>2</sub>O</entry><entry>90</entry><entry>0</entry></row>
<row><entry namest="1" nameend="7" id="FOO-1"><sup>a</sup> By GC against dodecane; isolated yield in parentheses.</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Example 2: scope</heading>
<p>The conditions of entry 4 were applied to the chlorides of Table 2.</p>
<p><tables id="T2"><table><title>TABLE 2. Coupling of further substrates</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry>Starting material</entry><entry>Boronic acid</entry><entry>Product</entry><entry>Time (h)</entry><entry>Yield (%)</entry><entry>m.p. (°C)</entry></row>
</thead><tbody>
<row><entry>2-chloroquinoline</entry><entry>PhB(OH)<sub>2</sub></entry><entry>3a</entry><entry>4</entry><entry>94</entry><entry>83–85</entry></row>
<row><entry>2-chloropyrazine</entry><entry>4-MeOC<sub>6</sub>H<sub>4</sub>B(OH)<sub>2</sub></entry><entry>3b</entry><entry>6</entry><entry>89</entry><entry>90–92</entry></row>
<row><entry>3-chloro-6-methylpyridazine</entry><entry>4-FC<sub>6</sub>H<sub>4</sub>B(OH)<sub>2</sub></entry><entry>3c</entry><entry>8</entry><entry>77</entry><entry>131–133</entry></row>
<row><entry>2-chlorobenzoxazole</entry><entry>3-thienyl-B(OH)<sub>2</sub></entry><entry>3d</entry><entry>12</entry><entry>68</entry><entry>138–139</entry></row>
</tbody></tgroup></table></tables></p>
<p>The new ligands were characterized under argon (Table 3).</p>
<p><tables id="T3"><table><title>TABLE 3. NMR and high-resolution mass spectra of the ligands</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Ligand</entry><entry morerows="1"><sup>31</sup>P NMR δ (ppm)</entry><entry morerows="1"><sup>13</sup>C NMR δ (CDCl<sub>3</sub>)</entry><entry namest="4" nameend="5">HRMS m/z</entry></row>
<row><entry>Calcd</entry><entry>Found</entry></row>
</thead><tbody>
<row><entry>L1</entry><entry>−9.4</entry><entry>158.1, 143.0, 132.6, 128.7, 55.4, 34.1</entry><entry>381.2342</entry><entry>381.2338</entry></row>
<row><entry>L2</entry><entry>−12.1</entry><entry>151.6, 149.2, 133.0, 127.9, 43.3, 35.0</entry><entry>394.2658</entry><entry>394.2661</entry></row>
<row><entry>L3</entry><entry>22.8</entry><entry>157.7, 144.5, 135.2, 126.3, 55.1, 30.8</entry><entry>329.2029</entry><entry>329.2025</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-02</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 403/12</main-classification><further-classification>A61K 31/506</further-classification></classification-ipc>
<invention-title>Aminopyrimidine inhibitors of a tyrosine kinase</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Preparation of the examples</heading>
<p>Examples 2 to 7 were prepared by the procedure of Example 1 from the appropriate aniline, and purified by reverse-phase chromatography. Their analytical data are given in Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Analytical data of Examples 2 to 7</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry morerows="1">Ex.</entry><entry morerows="1">R<sup>1</sup></entry><entry morerows="1">m.p. (°C)</entry><entry namest="4" nameend="5">MS (ESI) [M+H]<sup>+</sup></entry><entry morerows="1"><sup>1</sup>H NMR (400 MHz, DMSO-d<sub>6</sub>) δ</entry></row>
<row><entry>Calcd</entry><entry>Found</entry></row>
</thead><tbody>
<row><entry>2</entry><entry>4-F</entry><entry>184–186</entry><entry>352.1</entry><entry>352.2</entry><entry>9.61 (s, 1H), 8.42 (d, J = 5.2 Hz, 1H), 7.78 (m, 2H), 7.12 (t, 2H)</entry></row>
<row><entry>3</entry><entry>4-Cl</entry><entry>201–203</entry><entry>368.1</entry><entry>368.1</entry><entry>9.74 (s, 1H), 8.45 (d, J = 5.2 Hz, 1H), 7.82 (d, 2H), 7.33 (d, 2H)</entry></row>
<row><entry>4</entry><entry>3-CF<sub>3</sub></entry><entry>167–169</entry><entry>402.1</entry><entry>402.0</entry><entry>9.95 (s, 1H), 8.50 (d, J = 5.1 Hz, 1H), 8.31 (s, 1H), 7.52 (t, 1H)</entry></row>
<row><entry>5</entry><entry>4-OCH<sub>3</sub></entry><entry>172–173</entry><entry>364.2</entry><entry>364.2</entry><entry>9.38 (s, 1H), 8.37 (d, J = 5.2 Hz, 1H), 6.89 (d, 2H), 3.73 (s, 3H)</entry></row>
<row><entry>6</entry><entry>4-SO<sub>2</sub>NH<sub>2</sub></entry><entry>248<sup>a</sup></entry><entry>413.1</entry><entry>413.1</entry><entry>10.02 (s, 1H), 8.52 (d, J = 5.2 Hz, 1H), 7.95 (d, 2H), 7.17 (br s, 2H)</entry></row>
<row><entry>7</entry><entry>3-CN</entry><entry>219–221</entry><entry>359.1</entry><entry>359.2</entry><entry>9.98 (s, 1H), 8.51 (d, J = 5.0 Hz, 1H), 8.29 (s, 1H), 7.39 (d, 1H)</entry></row>
<row><entry namest="1" nameend="6" id="FOO-1"><sup>a</sup> With decomposition.</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Biological evaluation</heading>
<p>Kinase activity was measured by time-resolved fluorescence at the K<sub>m</sub> of ATP. Table 2 gives the mean of three runs.</p>
<p><tables id="T2"><table><title>TABLE 2. Inhibition of the kinase and of cell growth</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry morerows="1">Example</entry><entry namest="2" nameend="3">Enzyme IC<sub>50</sub> (nM)</entry><entry morerows="1">Cell GI<sub>50</sub> (μM)</entry></row>
<row><entry>Wild type</entry><entry>Mutant</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>48</entry><entry>310</entry><entry>1.9</entry></row>
<row><entry>2</entry><entry>21</entry><entry>95</entry><entry>0.84</entry></row>
<row><entry>3</entry><entry>12</entry><entry>40</entry><entry>0.37</entry></row>
<row><entry>4</entry><entry>6.3</entry><entry>8.8</entry><entry>0.11</entry></row>
<row><entry>5</entry><entry>140</entry><entry>&gt;1000</entry><entry>7.2</entry></row>
<row><entry>6</entry><entry>3.1</entry><entry>5.4</entry><entry>0.62</entry></row>
<row><entry>7</entry><entry>17</entry><entry>66</entry><entry>n.d.</entry></row>
<row><entry namest="1" nameend="4" id="FOO-2">n.d. = not determined.</entry></row>
</tbody></tgroup></table></tables></p>
<p>Male rats (n = 3) received each compound by mouth at 10 mg/kg. Plasma was sampled for 24 h, with the results of Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Pharmacokinetics in the rat</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry>Example</entry><entry>C<sub>max</sub> (ng/mL)</entry><entry>T<sub>max</sub> (h)</entry><entry>AUC<sub>0–24</sub> (ng·h/mL)</entry><entry>t<sub>1/2</sub> (h)</entry><entry>F (%)</entry></row>
</thead><tbody>
<row><entry>3</entry><entry>612</entry><entry>1.0</entry><entry>3,480</entry><entry>3.2</entry><entry>41</entry></row>
<row><entry>4</entry><entry>1,150</entry><entry>2.0</entry><entry>9,920</entry><entry>5.8</entry><entry>67</entry></row>
<row><entry>6</entry><entry>88</entry><entry>0.5</entry><entry>305</entry><entry>1.4</entry><entry>6</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-03</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>A61K 9/20</main-classification><further-classification>A61K 47/38</further-classification></classification-ipc>
<invention-title>Extended-release tablets of a weakly basic drug</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Formulation examples</heading>
<p>The ingredients of Table 1 were granulated with water, dried, lubricated and pressed into tablets of 400 mg.</p>
<p><tables id="T1"><table><title>TABLE 1. Tablet formulations</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Ingredient</entry><entry morerows="1">Function</entry><entry namest="3" nameend="5">Amount (mg per tablet)</entry></row>
<row><entry>F1</entry><entry>F2</entry><entry>F3</entry></row>
</thead><tbody>
<row><entry>Compound A hydrochloride</entry><entry>active</entry><entry>100</entry><entry>100</entry><entry>100</entry></row>
<row><entry>Hypromellose</entry><entry>matrix</entry><entry>60</entry><entry>100</entry><entry>140</entry></row>
<row><entry>Microcrystalline cellulose</entry><entry>filler</entry><entry>156</entry><entry>116</entry><entry>76</entry></row>
<row><entry>Lactose monohydrate</entry><entry>filler</entry><entry>60</entry><entry>60</entry><entry>60</entry></row>
<row><entry>Fumaric acid</entry><entry>acidifier</entry><entry>20</entry><entry>20</entry><entry>20</entry></row>
<row><entry>Magnesium stearate</entry><entry>lubricant</entry><entry>4</entry><entry>4</entry><entry>4</entry></row>
<row><entry>Purified water<sup>*</sup></entry><entry>solvent</entry><entry>q.s.</entry><entry>q.s.</entry><entry>q.s.</entry></row>
<row><entry>Total</entry><entry></entry><entry>400</entry><entry>400</entry><entry>400</entry></row>
<row><entry namest="1" nameend="5" id="FOO-1"><sup>*</sup> Removed during drying.</entry></row>
</tbody></tgroup></table></tables></p>
<p>Release was measured with paddles at 50 rpm in 900 mL of phosphate buffer, pH 6.8. Table 2 shows that more hypromellose slows it.</p>
<p><tables id="T2"><table><title>TABLE 2. Dissolution of the tablets</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry morerows="1">Time (h)</entry><entry namest="2" nameend="4">Drug released (%)</entry></row>
<row><entry>F1</entry><entry>F2</entry><entry>F3</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>34</entry><entry>21</entry><entry>14</entry></row>
<row><entry>2</entry><entry>55</entry><entry>36</entry><entry>25</entry></row>
<row><entry>4</entry><entry>82</entry><entry>58</entry><entry>43</entry></row>
<row><entry>8</entry><entry>98</entry><entry>85</entry><entry>69</entry></row>
<row><entry>12</entry><entry>100</entry><entry>97</entry><entry>86</entry></row>
</tbody></tgroup></table></tables></p>
<p>Tablets F2 were stored in closed bottles and examined at intervals (Table 3).</p>
<p><tables id="T3"><table><title>TABLE 3. Storage stability</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry>Condition</entry><entry>Months</entry><entry>Appearance</entry><entry>Assay (%)</entry><entry>Total impurities (%)</entry></row>
</thead><tbody>
<row><entry morerows="2">25 °C/60% RH</entry><entry>0</entry><entry>white</entry><entry>100.2</entry><entry>0.08</entry></row>
<row><entry>6</entry><entry>white</entry><entry>99.8</entry><entry>0.11</entry></row>
<row><entry>12</entry><entry>white</entry><entry>99.5</entry><entry>0.15</entry></row>
<row><entry morerows="1">40 °C/75% RH</entry><entry>3</entry><entry>white</entry><entry>99.1</entry><entry>0.27</entry></row>
<row><entry>6</entry><entry>off-white</entry><entry>98.4</entry><entry>0.46</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-04</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>A01N 43/56</main-classification><further-classification>C07D 231/14</further-classification></classification-ipc>
<invention-title>Herbicidal pyrazole carboxamides</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Compounds of formula (I)</heading>
<p>Table 1 lists preferred compounds of formula (I), in which X is oxygen unless stated.</p>
<p><tables id="T1"><table><title>TABLE 1. Compounds of formula (I)</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry>No.</entry><entry>R<sup>1</sup></entry><entry>R<sup>2</sup></entry><entry>R<sup>3</sup></entry><entry>X</entry></row>
</thead><tbody>
<row><entry>I-1</entry><entry>CH<sub>3</sub></entry><entry>CF<sub>3</sub></entry><entry>2-Cl-phenyl</entry><entry>O</entry></row>
<row><entry>I-2</entry><entry>CH<sub>3</sub></entry><entry>CHF<sub>2</sub></entry><entry>2,4-Cl<sub>2</sub>-phenyl</entry><entry>O</entry></row>
<row><entry>I-3</entry><entry>C<sub>2</sub>H<sub>5</sub></entry><entry>CF<sub>3</sub></entry><entry>2,6-F<sub>2</sub>-phenyl</entry><entry>O</entry></row>
<row><entry>I-4</entry><entry>CH<sub>3</sub></entry><entry>CF<sub>3</sub></entry><entry>3-Cl-pyridin-2-yl</entry><entry>O</entry></row>
<row><entry>I-5</entry><entry>cyclopropyl</entry><entry>Br</entry><entry>2-OCH<sub>3</sub>-phenyl</entry><entry>S</entry></row>
<row><entry>I-6</entry><entry>CH<sub>2</sub>CF<sub>3</sub></entry><entry>Cl</entry><entry>thien-2-yl</entry><entry>O</entry></row>
<row><entry>I-7</entry><entry>CH<sub>3</sub></entry><entry>CN</entry><entry>4-F-phenyl</entry><entry>S</entry></row>
<row><entry>I-8</entry><entry>i-C<sub>3</sub>H<sub>7</sub></entry><entry>CF<sub>3</sub></entry><entry>2-CH<sub>3</sub>-phenyl</entry><entry>O</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Greenhouse trials</heading>
<p>Plants at the two-leaf stage were sprayed and scored after 21 days, from 0 (no damage) to 100 (complete kill). See Table 2.</p>
<p><tables id="T2"><table><title>TABLE 2. Post-emergence herbicidal activity</title>
<tgroup cols="7"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><colspec colname="7"/><thead>
<row><entry morerows="1">Compound</entry><entry morerows="1">Rate (g/ha)</entry><entry namest="3" nameend="5">Weeds</entry><entry namest="6" nameend="7">Crops</entry></row>
<row><entry>Barnyard grass</entry><entry>Pigweed</entry><entry>Velvetleaf</entry><entry>Maize</entry><entry>Wheat</entry></row>
</thead><tbody>
<row><entry morerows="1">I-1</entry><entry>250</entry><entry>90</entry><entry>100</entry><entry>95</entry><entry>10</entry><entry>5</entry></row>
<row><entry>62.5</entry><entry>60</entry><entry>85</entry><entry>70</entry><entry>0</entry><entry>0</entry></row>
<row><entry morerows="1">I-3</entry><entry>250</entry><entry>100</entry><entry>100</entry><entry>100</entry><entry>25</entry><entry>10</entry></row>
<row><entry>62.5</entry><entry>85</entry><entry>95</entry><entry>90</entry><entry>5</entry><entry>0</entry></row>
<row><entry>I-6</entry><entry>250</entry><entry>40</entry><entry>65</entry><entry>50</entry><entry>0</entry><entry>0</entry></row>
</tbody></tgroup></table></tables></p>
<p>A suspension concentrate is made by wet-milling the components of Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Suspension concentrate</title>
<tgroup cols="2"><colspec colname="1"/><colspec colname="2"/><thead>
<row><entry>Component</entry><entry>wt %</entry></row>
</thead><tbody>
<row><entry>Compound I-3</entry><entry>25.0</entry></row>
<row><entry>Propylene glycol</entry><entry>6.0</entry></row>
<row><entry>Sodium lignosulfonate</entry><entry>3.0</entry></row>
<row><entry>Nonionic surfactant</entry><entry>2.0</entry></row>
<row><entry>Xanthan gum</entry><entry>0.2</entry></row>
<row><entry>Water</entry><entry>to 100</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-05</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 235/18</main-classification><further-classification>A61K 31/4184</further-classification></classification-ipc>
<invention-title>Crystalline forms of a benzimidazole mesylate</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Characterization of Form A</heading>
<p>The powder pattern was recorded with Cu Kα<sub>1</sub> radiation (λ = 1.5406 Å). The main peaks are those of Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. XRPD peaks of Form A</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Peak</entry><entry>2θ (± 0.2°)</entry><entry>d-spacing (Å)</entry><entry>Relative intensity (%)</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>6.4</entry><entry>13.80</entry><entry>100</entry></row>
<row><entry>2</entry><entry>9.8</entry><entry>9.02</entry><entry>23</entry></row>
<row><entry>3</entry><entry>12.8</entry><entry>6.91</entry><entry>61</entry></row>
<row><entry>4</entry><entry>15.1</entry><entry>5.86</entry><entry>18</entry></row>
<row><entry>5</entry><entry>17.7</entry><entry>5.01</entry><entry>47</entry></row>
<row><entry>6</entry><entry>19.3</entry><entry>4.60</entry><entry>35</entry></row>
<row><entry>7</entry><entry>21.6</entry><entry>4.11</entry><entry>72</entry></row>
<row><entry>8</entry><entry>24.9</entry><entry>3.57</entry><entry>29</entry></row>
<row><entry>9</entry><entry>27.2</entry><entry>3.28</entry><entry>12</entry></row>
</tbody></tgroup></table></tables></p>
<p>An excess of each solid was shaken for 24 h at 25 °C and the filtrate analysed. Table 2 compares the forms.</p>
<p><tables id="T2"><table><title>TABLE 2. Melting point and solubility</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry morerows="1">Form</entry><entry morerows="1">Melting point (°C)</entry><entry morerows="1">ΔH<sub>fus</sub> (J/g)</entry><entry namest="4" nameend="6">Solubility (mg/mL)</entry></row>
<row><entry>Water</entry><entry>pH 1.2</entry><entry>Ethanol</entry></row>
</thead><tbody>
<row><entry>Free base</entry><entry>162</entry><entry>96</entry><entry>0.004</entry><entry>1.1</entry><entry>14</entry></row>
<row><entry>Form A</entry><entry>231</entry><entry>112</entry><entry>8.7</entry><entry>12.5</entry><entry>3.2</entry></row>
<row><entry>Form B</entry><entry>214</entry><entry>88</entry><entry>13.9</entry><entry>19.0</entry><entry>5.6</entry></row>
</tbody></tgroup></table></tables></p>
<p>A single crystal grown from acetonitrile gave the data in Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Crystal data of Form A at 100 K</title>
<tgroup cols="2"><colspec colname="1"/><colspec colname="2"/><thead>
<row><entry>Parameter</entry><entry>Value</entry></row>
</thead><tbody>
<row><entry>Formula</entry><entry>C<sub>19</sub>H<sub>20</sub>FN<sub>3</sub>O<sub>4</sub>S</entry></row>
<row><entry>Crystal system</entry><entry>monoclinic</entry></row>
<row><entry>Space group</entry><entry>P2<sub>1</sub>/c</entry></row>
<row><entry>a, b, c (Å)</entry><entry>14.02, 7.61, 18.33</entry></row>
<row><entry>β (°)</entry><entry>100.1</entry></row>
<row><entry>Volume (Å<sup>3</sup>)</entry><entry>1925.4</entry></row>
<row><entry>Z</entry><entry>4</entry></row>
<row><entry>Density (g/cm<sup>3</sup>)</entry><entry>1.399</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-06</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C12N 15/113</main-classification><further-classification>A61K 31/7088</further-classification></classification-ipc>
<invention-title>Antisense oligonucleotides against a liver transcript</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Materials and methods</heading>
<p>Transcript levels were measured by quantitative PCR with the primers of Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Primers and probe</title>
<tgroup cols="3"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><thead>
<row><entry>Name</entry><entry>Sequence (5′ to 3′)</entry><entry>SEQ ID NO</entry></row>
</thead><tbody>
<row><entry>Target forward</entry><entry>GCTAACGTTCAGGATCCTAG</entry><entry>1</entry></row>
<row><entry>Target reverse</entry><entry>TTGACCGATAGCTTCAGGCA</entry><entry>2</entry></row>
<row><entry>Probe</entry><entry>ACGGTTCATCGGATACCTGAGT</entry><entry>3</entry></row>
<row><entry>Control forward</entry><entry>CATGGTACCTTGAACGGTCA</entry><entry>4</entry></row>
<row><entry>Control reverse</entry><entry>AGTCCGTAATGCCATTGGAC</entry><entry>5</entry></row>
</tbody></tgroup></table></tables></p>
<p>Hepatocytes were treated for 48 h without a transfection agent. Table 2 gives the inhibition relative to untreated cells.</p>
<p><tables id="T2"><table><title>TABLE 2. Dose-dependent inhibition in hepatocytes</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Oligonucleotide</entry><entry namest="2" nameend="4">Inhibition (%)</entry><entry morerows="1">IC<sub>50</sub> (μM)</entry></row>
<row><entry>0.1 μM</entry><entry>1 μM</entry><entry>10 μM</entry></row>
</thead><tbody>
<row><entry>ASO-11</entry><entry>12</entry><entry>48</entry><entry>86</entry><entry>1.1</entry></row>
<row><entry>ASO-14</entry><entry>31</entry><entry>74</entry><entry>95</entry><entry>0.28</entry></row>
<row><entry>ASO-19</entry><entry>5</entry><entry>22</entry><entry>58</entry><entry>6.4</entry></row>
<row><entry>Scrambled control</entry><entry>0</entry><entry>3</entry><entry>4</entry><entry>&gt;10</entry></row>
</tbody></tgroup></table></tables></p>
<p>Purity was determined by ion-pair chromatography with the gradient of Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. HPLC gradient</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Time (min)</entry><entry>Mobile phase A (%)</entry><entry>Mobile phase B (%)</entry><entry>Flow rate (mL/min)</entry></row>
</thead><tbody>
<row><entry>0</entry><entry>90</entry><entry>10</entry><entry>0.30</entry></row>
<row><entry>2</entry><entry>90</entry><entry>10</entry><entry>0.30</entry></row>
<row><entry>18</entry><entry>55</entry><entry>45</entry><entry>0.30</entry></row>
<row><entry>20</entry><entry>10</entry><entry>90</entry><entry>0.40</entry></row>
<row><entry>25</entry><entry>90</entry><entry>10</entry><entry>0.30</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-07</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 209/86</main-classification><further-classification>C09K 11/06</further-classification></classification-ipc>
<invention-title>Carbazole hosts for light-emitting devices</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Synthesis examples</heading>
<p>The hosts were purified by sublimation and identified by field-desorption mass spectrometry, as in Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Mass spectra of the hosts</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Compound</entry><entry>Formula</entry><entry>m/z calcd</entry><entry>m/z found</entry></row>
</thead><tbody>
<row><entry>H-1</entry><entry>C<sub>39</sub>H<sub>26</sub>N<sub>4</sub></entry><entry>550.22</entry><entry>550.21</entry></row>
<row><entry>H-2</entry><entry>C<sub>45</sub>H<sub>30</sub>N<sub>4</sub></entry><entry>626.25</entry><entry>626.25</entry></row>
<row><entry>H-3</entry><entry>C<sub>45</sub>H<sub>28</sub>N<sub>4</sub>O</entry><entry>640.23</entry><entry>640.22</entry></row>
<row><entry>H-4</entry><entry>C<sub>45</sub>H<sub>28</sub>N<sub>4</sub>S</entry><entry>656.20</entry><entry>656.21</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Device examples</heading>
<p>Each device was driven at 10 mA/cm<sup>2</sup>. Table 2 shows the results.</p>
<p><tables id="T2"><table><title>TABLE 2. Device performance</title>
<tgroup cols="7"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><colspec colname="7"/><thead>
<row><entry morerows="1">Device</entry><entry morerows="1">Host</entry><entry morerows="1">Voltage (V)</entry><entry morerows="1">Efficiency (cd/A)</entry><entry namest="5" nameend="6">CIE</entry><entry morerows="1">Lifetime T<sub>95</sub> (h)</entry></row>
<row><entry>x</entry><entry>y</entry></row>
</thead><tbody>
<row><entry>Example 1</entry><entry>H-1</entry><entry>4.1</entry><entry>58.2</entry><entry>0.33</entry><entry>0.62</entry><entry>140</entry></row>
<row><entry>Example 2</entry><entry>H-2</entry><entry>3.9</entry><entry>61.7</entry><entry>0.33</entry><entry>0.63</entry><entry>185</entry></row>
<row><entry>Example 3</entry><entry>H-3</entry><entry>3.7</entry><entry>66.0</entry><entry>0.32</entry><entry>0.63</entry><entry>230</entry></row>
<row><entry>Comparative 1</entry><entry>CBP</entry><entry>5.4</entry><entry>41.5</entry><entry>0.34</entry><entry>0.61</entry><entry>55</entry></row>
</tbody></tgroup></table></tables></p>
<p>Thermal data of the pure compounds, measured by DSC at 10 K/min, are collected in Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Thermal data</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Compound</entry><entry>T<sub>g</sub> (°C)</entry><entry>Melting point (°C)</entry><entry>T<sub>d</sub> (°C)<sup>a</sup></entry></row>
</thead><tbody>
<row><entry>H-1</entry><entry>112</entry><entry>268</entry><entry>421</entry></row>
<row><entry>H-2</entry><entry>131</entry><entry>295</entry><entry>448</entry></row>
<row><entry>H-3</entry><entry>144</entry><entry>312</entry><entry>466</entry></row>
<row><entry namest="1" nameend="4" id="FOO-3"><sup>a</sup> Temperature of 5% weight loss.</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-08</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07C 67/31</main-classification><further-classification>B01J 31/18</further-classification></classification-ipc>
<invention-title>Asymmetric hydrogenation of β-keto esters</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Examples 1 to 5</heading>
<p>The ester (10 mmol) and the ruthenium catalyst were stirred in an autoclave for 16 h under the conditions of Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Effect of pressure and solvent</title>
<tgroup cols="7"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><colspec colname="7"/><thead>
<row><entry>Example</entry><entry>S/C<sup>a</sup></entry><entry>Solvent</entry><entry>H<sub>2</sub> (bar)</entry><entry>T (°C)</entry><entry>Conversion (%)</entry><entry>ee (%)</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>1,000</entry><entry>MeOH</entry><entry>10</entry><entry>50</entry><entry>100</entry><entry>97.2</entry></row>
<row><entry>2</entry><entry>1,000</entry><entry>EtOH</entry><entry>10</entry><entry>50</entry><entry>100</entry><entry>98.6</entry></row>
<row><entry>3</entry><entry>1,000</entry><entry>CH<sub>2</sub>Cl<sub>2</sub></entry><entry>10</entry><entry>50</entry><entry>42</entry><entry>91.0</entry></row>
<row><entry>4</entry><entry>10,000</entry><entry>EtOH</entry><entry>40</entry><entry>70</entry><entry>100</entry><entry>98.1</entry></row>
<row><entry>5</entry><entry>50,000</entry><entry>EtOH</entry><entry>60</entry><entry>80</entry><entry>93</entry><entry>96.9</entry></row>
<row><entry namest="1" nameend="7" id="FOO-1"><sup>a</sup> Molar ratio of substrate to catalyst.</entry></row>
</tbody></tgroup></table></tables></p>
<p>The distilled alcohols had the constants given in Table 2.</p>
<p><tables id="T2"><table><title>TABLE 2. Physical constants of the products</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Product</entry><entry>b.p. (°C/mbar)</entry><entry>[α]<sub>D</sub><sup>20</sup> (c 1, CHCl<sub>3</sub>)</entry><entry>n<sub>D</sub><sup>20</sup></entry></row>
</thead><tbody>
<row><entry>2a</entry><entry>71–73/16</entry><entry>−43.1</entry><entry>1.4208</entry></row>
<row><entry>2b</entry><entry>84–86/12</entry><entry>−33.8</entry><entry>1.4255</entry></row>
<row><entry>2c</entry><entry>96–98/8</entry><entry>+21.4</entry><entry>1.4532</entry></row>
<row><entry>2d</entry><entry>118–120/1</entry><entry>+49.7</entry><entry>1.5110</entry></row>
</tbody></tgroup></table></tables></p>
<p>Further esters were reduced on a 100 g scale (Table 3).</p>
<p><tables id="T3"><table><title>TABLE 3. Preparative runs</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry>Substrate</entry><entry>Catalyst (mmol)</entry><entry>Time (h)</entry><entry>Product</entry><entry>Yield (%)</entry><entry>ee (%)</entry></row>
</thead><tbody>
<row><entry>1a</entry><entry>0.08</entry><entry>14</entry><entry>2a</entry><entry>95</entry><entry>98.4</entry></row>
<row><entry>1b</entry><entry>0.07</entry><entry>16</entry><entry>2b</entry><entry>93</entry><entry>98.9</entry></row>
<row><entry>1c</entry><entry>0.12</entry><entry>22</entry><entry>2c</entry><entry>88</entry><entry>95.3</entry></row>
<row><entry>1d</entry><entry>0.10</entry><entry>20</entry><entry>2d</entry><entry>91</entry><entry>97.0</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-09</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 263/20</main-classification><further-classification>A61P 31/04</further-classification></classification-ipc>
<invention-title>Oxazolidinones active against resistant bacteria</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Compounds of the invention</heading>
<p>Particularly preferred compounds are named in Table 1.</p>
<p><tables id="T1"><table><title>TABLE 1. Preferred compounds</title>
<tgroup cols="2"><colspec colname="1"/><colspec colname="2"/><thead>
<row><entry>No.</entry><entry>Name</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>(5R)-3-[3-fluoro-4-(oxetan-3-yl)phenyl]-5-(hydroxymethyl)-1,3-oxazolidin-2-one</entry></row>
<row><entry>2</entry><entry>(5R)-3-[3,5-difluoro-4-(thietan-3-yl)phenyl]-5-(hydroxymethyl)-1,3-oxazolidin-2-one</entry></row>
<row><entry>3</entry><entry>(5S)-5-(aminomethyl)-3-[4-(3-cyanoazetidin-1-yl)-3-fluorophenyl]-1,3-oxazolidin-2-one</entry></row>
<row><entry>4</entry><entry>(5R)-3-[3-fluoro-4-(2-methylpyrimidin-5-yl)phenyl]-5-(methoxymethyl)-1,3-oxazolidin-2-one</entry></row>
</tbody></tgroup></table></tables></p>
<p>Each compound was analysed by LC-MS on a C<sub>18</sub> column, with the results in Table 2.</p>
<p><tables id="T2"><table><title>TABLE 2. LC-MS data</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>No.</entry><entry>Method</entry><entry>Retention time (min)</entry><entry>m/z [M+H]<sup>+</sup></entry></row>
</thead><tbody>
<row><entry>1</entry><entry>A</entry><entry>1.42</entry><entry>268.1</entry></row>
<row><entry>2</entry><entry>A</entry><entry>1.88</entry><entry>302.1</entry></row>
<row><entry>3</entry><entry>B</entry><entry>0.97</entry><entry>291.1</entry></row>
<row><entry>4</entry><entry>B</entry><entry>1.63</entry><entry>318.1</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Antibacterial activity</heading>
<p>Minimum inhibitory concentrations were determined by broth microdilution (Table 3).</p>
<p><tables id="T3"><table><title>TABLE 3. MIC against Gram-positive strains (μg/mL)</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">No.</entry><entry namest="2" nameend="3">S. aureus</entry><entry morerows="1">E. faecium</entry><entry morerows="1">S. pneumoniae</entry></row>
<row><entry>Susceptible</entry><entry>Resistant</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>2</entry><entry>2</entry><entry>4</entry><entry>1</entry></row>
<row><entry>2</entry><entry>0.5</entry><entry>1</entry><entry>1</entry><entry>0.25</entry></row>
<row><entry>3</entry><entry>8</entry><entry>16</entry><entry>16</entry><entry>4</entry></row>
<row><entry>4</entry><entry>1</entry><entry>1</entry><entry>2</entry><entry>0.5</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-10</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C09J 163/00</main-classification><further-classification>C08G 59/50</further-classification></classification-ipc>
<invention-title>Toughened epoxy adhesive</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Examples</heading>
<p>The components of Table 1 were mixed under vacuum and cured for 30 min at 160 °C.</p>
<p><tables id="T1"><table><title>TABLE 1. Adhesive compositions (parts by weight) and their strength</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Component</entry><entry namest="2" nameend="4">Example</entry><entry morerows="1">Comparative</entry></row>
<row><entry>1</entry><entry>2</entry><entry>3</entry></row>
</thead><tbody>
<row><entry>Bisphenol A epoxy resin</entry><entry>100</entry><entry>100</entry><entry>100</entry><entry>100</entry></row>
<row><entry>Core–shell rubber</entry><entry>5</entry><entry>10</entry><entry>20</entry><entry>0</entry></row>
<row><entry>Dicyandiamide</entry><entry>7</entry><entry>7</entry><entry>7</entry><entry>7</entry></row>
<row><entry>Fumed silica</entry><entry>3</entry><entry>3</entry><entry>3</entry><entry>3</entry></row>
<row><entry>Lap shear strength (MPa)</entry><entry>27</entry><entry>32</entry><entry>30</entry><entry>19</entry></row>
</tbody></tgroup></table></tables></p>
<p>Cast sheets 2 mm thick were tested at 23 °C. Table 2 gives the mean of five specimens.</p>
<p><tables id="T2"><table><title>TABLE 2. Properties of the cured resins</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry>Sample</entry><entry>Tensile strength (MPa)</entry><entry>Elongation (%)</entry><entry>Modulus (GPa)</entry><entry>K<sub>IC</sub> (MPa·m<sup>1/2</sup>)</entry></row>
</thead><tbody>
<row><entry>Example 1</entry><entry>71</entry><entry>4.8</entry><entry>2.9</entry><entry>1.2</entry></row>
<row><entry>Example 2</entry><entry>66</entry><entry>6.9</entry><entry>2.7</entry><entry>1.8</entry></row>
<row><entry>Example 3</entry><entry>55</entry><entry>9.5</entry><entry>2.3</entry><entry>2.1</entry></row>
<row><entry>Comparative</entry><entry>78</entry><entry>2.6</entry><entry>3.2</entry><entry>0.6</entry></row>
</tbody></tgroup></table></tables></p>
<p>The abbreviations used in this description are explained in Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Abbreviations</title>
<tgroup cols="2"><colspec colname="1"/><colspec colname="2"/><thead>
<row><entry>Abbreviation</entry><entry>Meaning</entry></row>
</thead><tbody>
<row><entry>DICY</entry><entry>dicyandiamide</entry></row>
<row><entry>CSR</entry><entry>core–shell rubber</entry></row>
<row><entry>EEW</entry><entry>epoxy equivalent weight</entry></row>
<row><entry>phr</entry><entry>parts per hundred of resin</entry></row>
<row><entry>K<sub>IC</sub></entry><entry>critical stress intensity factor</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-11</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C09B 29/08</main-classification><further-classification>D06P 1/18</further-classification></classification-ipc>
<invention-title>Disperse azo dyes for polyester</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Examples 2 to 6</heading>
<p>The dyes of Table 1 were obtained as in Example 1. Their absorption was measured in dimethylformamide.</p>
<p><tables id="T1"><table><title>TABLE 1. Dyes of formula (II)</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry morerows="1">Example</entry><entry namest="2" nameend="4">Substituents</entry><entry morerows="1">λ<sub>max</sub> (nm)</entry><entry morerows="1">ε (L mol<sup>−1</sup> cm<sup>−1</sup>)</entry></row>
<row><entry>R<sup>1</sup></entry><entry>R<sup>2</sup></entry><entry>R<sup>3</sup></entry></row>
</thead><tbody>
<row><entry>2</entry><entry>NO<sub>2</sub></entry><entry>H</entry><entry>C<sub>2</sub>H<sub>5</sub></entry><entry>492</entry><entry>34,000</entry></row>
<row><entry>3</entry><entry>NO<sub>2</sub></entry><entry>Cl</entry><entry>C<sub>2</sub>H<sub>5</sub></entry><entry>521</entry><entry>38,500</entry></row>
<row><entry>4</entry><entry>NO<sub>2</sub></entry><entry>CN</entry><entry>CH<sub>2</sub>CH<sub>2</sub>OCH<sub>3</sub></entry><entry>548</entry><entry>44,100</entry></row>
<row><entry>5</entry><entry>CN</entry><entry>Br</entry><entry>n-C<sub>4</sub>H<sub>9</sub></entry><entry>486</entry><entry>33,200</entry></row>
<row><entry>6</entry><entry>SO<sub>2</sub>CH<sub>3</sub></entry><entry>H</entry><entry>CH<sub>2</sub>Ph</entry><entry>459</entry><entry>30,700</entry></row>
</tbody></tgroup></table></tables></p>
<p>Polyester fabric dyed at 130 °C was rated for fastness; in Table 2 a higher grade is better.</p>
<p><tables id="T2"><table><title>TABLE 2. Fastness of the dyeings</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Dye</entry><entry morerows="1">Shade</entry><entry namest="3" nameend="5">Fastness to</entry></row>
<row><entry>Light</entry><entry>Washing</entry><entry>Sublimation</entry></row>
</thead><tbody>
<row><entry>2</entry><entry>scarlet</entry><entry>5–6</entry><entry>4</entry><entry>3–4</entry></row>
<row><entry>3</entry><entry>ruby</entry><entry>6</entry><entry>4–5</entry><entry>4</entry></row>
<row><entry>4</entry><entry>violet</entry><entry>6–7</entry><entry>5</entry><entry>4–5</entry></row>
</tbody></tgroup></table></tables></p>
<p>Table 3 summarizes the diazotization and coupling of further amines.</p>
<p><tables id="T3"><table><title>TABLE 3. Preparation of further dyes</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry>Amine</entry><entry>Nitrosating reagent</entry><entry>Coupling pH</entry><entry>Yield (%)</entry><entry>m.p. (°C)</entry></row>
</thead><tbody>
<row><entry>4-nitroaniline</entry><entry>NaNO<sub>2</sub>/HCl</entry><entry>4.0</entry><entry>91</entry><entry>158–160</entry></row>
<row><entry>2-chloro-4-nitroaniline</entry><entry>NaNO<sub>2</sub>/HCl</entry><entry>3.5</entry><entry>86</entry><entry>141–143</entry></row>
<row><entry>2-amino-5-nitrothiazole</entry><entry>NOHSO<sub>4</sub></entry><entry>2.0</entry><entry>64</entry><entry>196–198</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-12</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>A61K 9/06</main-classification><further-classification>A61P 17/00</further-classification></classification-ipc>
<invention-title>Topical gel for inflammatory skin disease</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Example 1</heading>
<p>The carbomer was swollen in water, and the other ingredients of Table 1 stirred in.</p>
<p><tables id="T1"><table><title>TABLE 1. Gel formulations (% w/w)</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Ingredient</entry><entry>Gel A</entry><entry>Gel B</entry><entry>Vehicle</entry></row>
</thead><tbody>
<row><entry>Compound B</entry><entry>0.5</entry><entry>1.5</entry><entry>0</entry></row>
<row><entry>Carbomer</entry><entry>1.0</entry><entry>1.0</entry><entry>1.0</entry></row>
<row><entry>Glycerol</entry><entry>10.0</entry><entry>10.0</entry><entry>10.0</entry></row>
<row><entry>Benzyl alcohol</entry><entry>1.0</entry><entry>1.0</entry><entry>1.0</entry></row>
<row><entry>NaOH (10%)</entry><entry>to pH 5.5</entry><entry>to pH 5.5</entry><entry>to pH 5.5</entry></row>
<row><entry>Purified water</entry><entry>q.s. 100</entry><entry>q.s. 100</entry><entry>q.s. 100</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Example 2</heading>
<p>Ear swelling was induced in mice, and the gels applied twice daily for five days (Table 2).</p>
<p><tables id="T2"><table><title>TABLE 2. Inhibition of ear swelling in mice</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Treatment</entry><entry>n</entry><entry>Swelling (μm, mean ± SEM)</entry><entry>Inhibition (%)</entry></row>
</thead><tbody>
<row><entry>Vehicle</entry><entry>8</entry><entry>212 ± 14</entry><entry>—</entry></row>
<row><entry>Gel A</entry><entry>8</entry><entry>131 ± 11<sup>*</sup></entry><entry>38</entry></row>
<row><entry>Gel B</entry><entry>8</entry><entry>74 ± 9<sup>**</sup></entry><entry>65</entry></row>
<row><entry namest="1" nameend="4" id="FOO-2"><sup>*</sup> p &lt; 0.05 and <sup>**</sup> p &lt; 0.01 against vehicle.</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Example 3</heading>
<p>A study in adults is planned with the groups of Table 3.</p>
<p><tables id="T3"><table><title>TABLE 3. Design of the study</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry>Cohort</entry><entry>Subjects</entry><entry>Treatment</entry><entry>Schedule</entry><entry>Duration</entry></row>
</thead><tbody>
<row><entry>1</entry><entry>20</entry><entry>Gel A</entry><entry>twice daily</entry><entry>4 weeks</entry></row>
<row><entry>2</entry><entry>20</entry><entry>Gel B</entry><entry>once daily</entry><entry>4 weeks</entry></row>
<row><entry>3</entry><entry>20</entry><entry>Gel B</entry><entry>twice daily</entry><entry>8 weeks</entry></row>
<row><entry>4</entry><entry>20</entry><entry>Vehicle</entry><entry>twice daily</entry><entry>8 weeks</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-13</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>C07D 471/10</main-classification><further-classification>A61K 31/438</further-classification></classification-ipc>
<invention-title>Spirocyclic modulators of a muscarinic receptor</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Intermediates</heading>
<p>The intermediates of Table 1 were made by reductive amination and used without further purification.</p>
<p><tables id="T1"><table><title>TABLE 1. NMR data of the intermediates</title>
<tgroup cols="2"><colspec colname="1"/><colspec colname="2"/><thead>
<row><entry>Intermediate</entry><entry><sup>1</sup>H NMR (500 MHz, CDCl<sub>3</sub>) δ (ppm)</entry></row>
</thead><tbody>
<row><entry>A1</entry><entry>7.31–7.22 (m, 5H), 3.52 (s, 2H), 3.38 (t, J = 7.0 Hz, 2H), 2.47 (m, 4H), 1.45 (s, 9H)</entry></row>
<row><entry>A2</entry><entry>8.54 (d, J = 4.8 Hz, 1H), 7.64 (td, 1H), 3.66 (s, 2H), 2.53 (m, 4H), 1.46 (s, 9H)</entry></row>
<row><entry>A3</entry><entry>3.97 (dd, J = 11.2, 4.0 Hz, 2H), 3.36 (m, 4H), 2.17 (d, 2H), 1.44 (s, 9H)</entry></row>
</tbody></tgroup></table></tables></p>
<heading>Examples</heading>
<p>The final compounds in Table 2 were isolated as their hydrochlorides.</p>
<p><tables id="T2"><table><title>TABLE 2. Characterization of the examples</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Example</entry><entry>m.p. (°C)</entry><entry>IR (KBr, cm<sup>−1</sup>)</entry><entry>MS m/z [M+H]<sup>+</sup></entry></row>
</thead><tbody>
<row><entry>1</entry><entry>224–226</entry><entry>2931, 1688, 1432</entry><entry>303.2</entry></row>
<row><entry>2</entry><entry>198–201</entry><entry>2940, 1691, 1590</entry><entry>304.2</entry></row>
<row><entry>3</entry><entry>241–243</entry><entry>2925, 1684, 1096</entry><entry>311.2</entry></row>
<row><entry>4</entry><entry>187–189</entry><entry>2230, 1690, 1428</entry><entry>328.2</entry></row>
</tbody></tgroup></table></tables></p>
<p>Binding was measured by displacement of a tritiated antagonist from cell membranes. Table 3 shows the selectivity.</p>
<p><tables id="T3"><table><title>TABLE 3. Receptor binding</title>
<tgroup cols="5"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><thead>
<row><entry morerows="1">Example</entry><entry namest="2" nameend="4">K<sub>i</sub> (nM)</entry><entry morerows="1">Selectivity M<sub>2</sub>/M<sub>1</sub></entry></row>
<row><entry>M<sub>1</sub></entry><entry>M<sub>2</sub></entry><entry>M<sub>3</sub></entry></row>
</thead><tbody>
<row><entry>1</entry><entry>14</entry><entry>820</entry><entry>1,900</entry><entry>59</entry></row>
<row><entry>2</entry><entry>37</entry><entry>1,500</entry><entry>2,600</entry><entry>41</entry></row>
<row><entry>3</entry><entry>5.2</entry><entry>610</entry><entry>740</entry><entry>117</entry></row>
<row><entry>4</entry><entry>88</entry><entry>950</entry><entry>&gt;10,000</entry><entry>11</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
<?xml version="1.0" encoding="UTF-8"?>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><doc-number>-INVENTED-14</doc-number></document-id></publication-reference>
<classification-ipc><main-classification>A01N 43/78</main-classification><further-classification>C07D 277/34</further-classification></classification-ipc>
<invention-title>Fungicidal thiazolyl ethers</invention-title></us-bibliographic-data-grant>
<abstract><p>This patent and all its data are invented, for the ChemTables demo.</p></abstract><description>
<heading>Preparation examples</heading>
<p>Alkylation of the hydroxythiazole with the halides of Table 1 gave the ethers shown.</p>
<p><tables id="T1"><table><title>TABLE 1. Alkylation of the hydroxythiazole</title>
<tgroup cols="6"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><colspec colname="5"/><colspec colname="6"/><thead>
<row><entry>Product</entry><entry>Reagent</entry><entry>Base</entry><entry>Solvent</entry><entry>Time (h)</entry><entry>Yield (%)</entry></row>
</thead><tbody>
<row><entry>T-1</entry><entry>benzyl bromide</entry><entry>K<sub>2</sub>CO<sub>3</sub></entry><entry>acetone</entry><entry>5</entry><entry>87</entry></row>
<row><entry>T-2</entry><entry>allyl bromide</entry><entry>K<sub>2</sub>CO<sub>3</sub></entry><entry>acetone</entry><entry>3</entry><entry>79</entry></row>
<row><entry>T-3</entry><entry>2-chloroethyl methyl ether</entry><entry>Cs<sub>2</sub>CO<sub>3</sub></entry><entry>DMF</entry><entry>18</entry><entry>61</entry></row>
<row><entry>T-4</entry><entry>propargyl bromide</entry><entry>NaH</entry><entry>THF</entry><entry>2</entry><entry>73</entry></row>
</tbody></tgroup></table></tables></p>
<p>Further compounds that can be made in the same way are defined in Table 2.</p>
<p><tables id="T2"><table><title>TABLE 2. Further compounds of formula (Ia)</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>No.</entry><entry>R<sup>1</sup></entry><entry>R<sup>2</sup></entry><entry>n</entry></row>
</thead><tbody>
<row><entry>T-5</entry><entry>4-chlorophenyl</entry><entry>CH<sub>3</sub></entry><entry>1</entry></row>
<row><entry>T-6</entry><entry>2,4-difluorophenyl</entry><entry>CH<sub>3</sub></entry><entry>1</entry></row>
<row><entry>T-7</entry><entry>pyridin-3-yl</entry><entry>CF<sub>3</sub></entry><entry>2</entry></row>
<row><entry>T-8</entry><entry>cyclohexyl</entry><entry>Cl</entry><entry>1</entry></row>
<row><entry>T-9</entry><entry>4-methoxyphenyl</entry><entry>H</entry><entry>2</entry></row>
<row><entry>T-10</entry><entry>naphthalen-2-yl</entry><entry>C<sub>2</sub>H<sub>5</sub></entry><entry>0</entry></row>
</tbody></tgroup></table></tables></p>
<p>The partition coefficients in Table 3 were measured by the shake-flask method.</p>
<p><tables id="T3"><table><title>TABLE 3. Lipophilicity and solubility</title>
<tgroup cols="4"><colspec colname="1"/><colspec colname="2"/><colspec colname="3"/><colspec colname="4"/><thead>
<row><entry>Compound</entry><entry>logP</entry><entry>Solubility in water (mg/L, 20 °C)</entry><entry>Vapour pressure (mPa)</entry></row>
</thead><tbody>
<row><entry>T-1</entry><entry>3.8</entry><entry>6.1</entry><entry>0.02</entry></row>
<row><entry>T-2</entry><entry>2.7</entry><entry>94</entry><entry>1.30</entry></row>
<row><entry>T-3</entry><entry>1.9</entry><entry>610</entry><entry>0.45</entry></row>
<row><entry>T-4</entry><entry>2.3</entry><entry>170</entry><entry>0.88</entry></row>
</tbody></tgroup></table></tables></p>
</description></us-patent-grant>
