<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.clscope.clscope</id>
  <name>clscope</name>
  <summary>Inspect, compare and tailor OpenCL devices</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      See what the OpenCL devices of a machine offer, in a window or in the terminal. A driver that crashes
      or hangs does not hide the other devices.
    </p>
    <ul>
      <li>Open the clinfo dumps that other people send</li>
      <li>Compare devices side by side, and find what they all support</li>
      <li>Save devices as profiles, and export reports</li>
      <li>Tailor what a device reports to other programs</li>
    </ul>
  </description>
  <launchable type="desktop-id">clscope.desktop</launchable>
  <provides>
    <binary>clscope</binary>
    <mediatype>application/x-clscope-profile+json</mediatype>
    <mediatype>application/x-clscope-tailoring+json</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
