<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
  </config>
  <cluster id="fast" prefix="n" suffix="" radical="0-15" speed="2Gf" bw="100Gbps" lat="500ns"/>
</platform>
