<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-nintendoware-cmdl+xml">
    <comment>3DS model source</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.cmdl"/>
  </mime-type>
  <mime-type type="model/x-cgfx">
    <comment>3DS graphics (CGFX)</comment>
    <magic><match type="string" offset="0" value="CGFX\377\376"/></magic>
    <glob pattern="*.cgfx"/>
    <glob pattern="*.bcmdl"/>
    <glob pattern="*.bcres"/>
  </mime-type>
  <mime-type type="model/x-3ds-banner">
    <comment>3DS HOME menu banner</comment>
    <magic><match type="string" offset="0" value="CBMD\000\000\000\000"/></magic>
    <glob pattern="*.cbmd"/>
    <glob pattern="*.bnr"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <magic><match type="string" offset="0" value="Kaydara FBX Binary"/></magic>
    <glob pattern="*.fbx"/>
  </mime-type>
</mime-info>
