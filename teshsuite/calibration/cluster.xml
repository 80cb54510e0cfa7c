<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A plain SimGrid cluster whose times are easy to work out: 2 us and 1 GB/s between hosts. -->
<platform version="4.1">
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <cluster id="cluster" prefix="node-" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="1us"
           sharing_policy="SPLITDUPLEX" loopback_bw="10GBps" loopback_lat="100ns"/>
</platform>
