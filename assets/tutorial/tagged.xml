<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>A chronicle's first page, tagged</title></titleStmt>
      <publicationStmt><p>Demo data of spacy_fewner, under the MIT licence.</p></publicationStmt>
      <sourceDesc><p>Model-written and model-labelled. Not a historical source.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <body>
      <p><persName>Bernard of <placeName>Clairvaux</placeName></persName> preached at <placeName>Vézelay</placeName> before <persName>Louis</persName> and a great crowd.</p>
      <p><persName>Eleanor of <placeName>Aquitaine</placeName></persName> rode from <placeName>Poitiers</placeName> to <placeName>Paris</placeName> in the spring.</p>
      <p>The monks of the <orgName>Abbey of <placeName>Cluny</placeName></orgName> sent two letters to <placeName>Rome</placeName>.</p>
      <p><persName>Suger</persName> rebuilt the choir of the <orgName>Abbey of <placeName>Saint-Denis</placeName></orgName> and wrote of the cost.</p>
      <p>That winter the river froze, and no toll was taken at the bridge.</p>
      <p><persName>John of <placeName>Salisbury</placeName></persName> studied at <placeName>Paris</placeName> and died as bishop of <placeName>Chartres</placeName>.</p>
      <p><persName>Peter Abelard</persName> was heard at <placeName>Sens</placeName>, where <persName>Bernard</persName> spoke against him.</p>
      <p>The <orgName>Chapter of <placeName>Reims</placeName></orgName> sold a mill and three meadows.</p>
      <p><persName>Thomas Becket</persName> lived for two years at <placeName>Pontigny</placeName>, far from <placeName>Canterbury</placeName>.</p>
      <p><persName>Héloïse</persName> governed the <orgName>Abbey of the Paraclete</orgName> until her death.</p>
      <p>Rents were paid in grain, and the accounts were kept on loose rolls.</p>
      <p><persName>Hildegard of <placeName>Bingen</placeName></persName> wrote to the <orgName>Chapter of <placeName>Mainz</placeName></orgName> in her old age.</p>
    </body>
  </text>
</TEI>
