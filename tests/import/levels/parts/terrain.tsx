<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="terrain" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="absent.png" width="64" height="32"/>
 <tile id="0">
  <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="1" type="slope">
  <objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object></objectgroup>
 </tile>
 <tile id="2" type="plank">
  <properties><property name="oneWay" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="3" type="Ladder"/>
 <tile id="4" type="coin">
  <properties>
   <property name="sensor" type="bool" value="true"/>
   <property name="worth" type="int" value="5"/>
  </properties>
  <objectgroup><object id="1" x="4" y="4" width="8" height="8"><ellipse/></object></objectgroup>
 </tile>
 <tile id="5" type="spikes">
  <objectgroup>
   <object id="1" x="0" y="12" width="16" height="4"/>
   <object id="2" type="hurt" x="2" y="4" width="12" height="8">
    <properties><property name="sensor" value="true"/></properties>
   </object>
  </objectgroup>
 </tile>
</tileset>
