<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>A chronicle</title></titleStmt>
      <publicationStmt><p>Demo data of spacy_fewner, under the MIT licence.</p></publicationStmt>
      <sourceDesc><p>Model-written. Not a historical source.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <body>
      <p>In that year Bernard of Clairvaux came to Troyes, and Hugh of Payns came with him.</p>
      <p>Eleanor of Aquitaine married Henry of Anjou at Poi<lb break="no"/>tiers, eight weeks after Louis had let her go.</p>
      <p>Peter the Venerable received Peter Abelard at the Abbey of Cluny and wrote kindly to Héloïse.</p>
      <p>While Louis was at Antioch, Suger kept the peace from Paris.</p>
      <p>John of Salisbury carried letters between Canterbury and Rome.<note>The roll is torn here.</note></p>
      <p><choice><abbr>Th.</abbr><expan>Thomas</expan></choice> Becket left Pontigny for Sens.</p>
      <p>The harvest failed in the north, and bread was dear until midsummer.</p>
      <p>Otto of Freising, who had studied at Paris, entered the Abbey of Morimond.</p>
      <p>Hildegard of Bingen preached at Cologne, and later at Trier.</p>
      <p>The Chapter of Chartres raised money for a new tower after the fire.</p>
      <p>William of Tyre returned to Jerusalem after twenty years at Paris, Orléans and Bologna.</p>
      <p>Norbert of Xanten settled near Laon with a few companions.</p>
      <p><hi rend="italic">Robert of Molesme</hi> went out into the woods south of Dijon.</p>
      <p>No charter survives from the following three years.</p>
      <p>Anselm of Laon taught many who later became bishops, and Peter Abelard quarrelled with him.</p>
      <p>The Abbey of Fontevraud gave shelter to Eleanor in her last years.</p>
      <p>Aelred of Rievaulx travelled to Rome, and on the way he met Bernard.</p>
      <p>Maurice of Sully began a new cathedral at Paris.</p>
      <p>Arnold of Brescia was driven from Paris to Zurich.</p>
      <p>The Chapter of Sens called masons to rebuild its church, and William of Sens later worked at Canterbury.</p>
      <p>Tolls on wine and salt were doubled at the river crossing.</p>
      <p>Marie of Champagne kept her court at Troyes.</p>
      <p>Hugh of Lincoln came from the mountains near Grenoble to serve Henry.</p>
      <p>From Vézelay the army marched to Metz, where Louis joined it.</p>
    </body>
  </text>
</TEI>
