import weka.classifiers.bayes.net.BIFReader;
import weka.classifiers.bayes.net.MarginCalculator;

/** Prints Weka's beliefs for XMLBIF files: the file's number, a node, a state and a belief on each line. */
public class Beliefs {
    public static void main(String[] paths) throws Exception {
        for (int file = 0; file < paths.length; file++) {
            BIFReader network = new BIFReader().processFile(paths[file]);
            MarginCalculator calculator = new MarginCalculator();
            calculator.calcMargins(network);
            for (int node = 0; node < network.getNrOfNodes(); node++) {
                double[] beliefs = calculator.getMargin(node);
                for (int state = 0; state < beliefs.length; state++) {
                    String names = network.getNodeName(node) + "\t" + network.getNodeValue(node, state);
                    System.out.println("belief\t" + file + "\t" + names + "\t" + beliefs[state]);
                }
            }
        }
    }
}
