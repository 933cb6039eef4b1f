import chemtables

tables = chemtables.read("EP3882239A1.xml")
values = chemtables.records(tables).to_frame()
ic50 = values[values["property"].str.contains("IC50")]
print(ic50[["subject", "name", "relation", "value", "unit", "context"]].to_csv(index=False))
